#include "planner/smoothing/turns.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "planner/metrics/registry.h"
#include "tests/support/landscape.h"

namespace overland::test {
namespace {

// Northwards across open ground, with a step to the right and back.
overland::Route with_a_jog(double aside_m, double along_m) {
  return {{.at = {0, -100}},           {.at = {0, 0}},
          {.at = {aside_m, 0}},        {.at = {aside_m, along_m}},
          {.at = {-aside_m, along_m}}, {.at = {-aside_m, 100}}};
}

TEST(Turns, AJogTighterThanTheTurningRadiusIsNotDrivenAsACircle) {
  const Landscape land;
  const MetricRegistry metrics;
  for (const double reverse_kmh : {0, 8}) {
    const PlanRequest request =
        land.request({0, 0}, {0, 100}, "truck", {.max_reverse_speed_kmh = reverse_kmh});
    QueryContext context(
        {&metrics, Permissions(land.world(), request.mover), Frame(request.start.geodetic(), 0), {}});
    for (const double aside_m : {2, 4, 8}) {
      for (const double along_m : {3, 6, 12}) {
        const overland::Route curve = fit_turns(with_a_jog(aside_m, along_m), {}, context, {});
        EXPECT_TRUE(std::ranges::is_sorted(curve, {}, [](const Waypoint& point) { return point.at.y; }))
            << aside_m << " m aside, for " << along_m << " m";
        EXPECT_TRUE(std::ranges::none_of(curve, &Waypoint::tight_turn));
      }
    }
  }
}

}  // namespace
}  // namespace overland::test
