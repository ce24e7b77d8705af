#include "planner/smoothing/reeds_shepp.h"

#include <gtest/gtest.h>
#include <ompl/base/ScopedState.h>
#include <ompl/base/spaces/ReedsSheppStateSpace.h>

#include <numbers>
#include <numeric>

#include "tests/support/random_world.h"

namespace overland::test {
namespace {

double length_by_ompl(const Pose& from, const Pose& to, double radius_m) {
  const auto space = std::make_shared<ompl::base::ReedsSheppStateSpace>(radius_m);
  const auto state_of = [&](const Pose& pose) {
    ompl::base::ScopedState<> state(space);
    state = {pose.at.x, pose.at.y, std::atan2(pose.heading.y, pose.heading.x)};
    return state;
  };
  return state_of(from).distance(state_of(to));
}

TEST(ReedsShepp, EveryCurveArrivesAndTheShortestIsAsLongAsOmpls) {
  Dice dice(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const double radius_m = dice.between(1, 12);
    const double reach_m = radius_m * dice.one_of({0.3, 1.0, 2.5, 8.0});
    const auto any_pose = [&] {
      return Pose{dice.within(reach_m), rotated({0, 1}, dice.between(-std::numbers::pi, std::numbers::pi))};
    };
    const Pose from = any_pose();
    const Pose to = any_pose();
    double least_m = HUGE_VAL;
    for (const Curve& curve : reeds_shepp_curves(from, to, radius_m)) {
      const Pose end = std::accumulate(curve.bends.begin(), curve.bends.end(), from, after);
      ASSERT_LT(distance(end.at, to.at) + distance(end.heading, to.heading), 1e-6) << trial;
      least_m = std::min(least_m, curve.length_m());
    }
    ASSERT_NEAR(least_m, length_by_ompl(from, to, radius_m), 1e-6) << trial;
  }
}

}  // namespace
}  // namespace overland::test
