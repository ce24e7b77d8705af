#include "planner/units/leader.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace overland {
namespace {

// Shares of what the ground allows, which leave the others something to catch up with.
constexpr double kInColumn = 0.92;
constexpr double kInFormation = 0.85;
constexpr double kWhileOpening = 0.6;  // Of those, or of the rate.

constexpr double kLongestLimitM = 25;
constexpr double kSpeedStep = 1.05;  // Finer ones would have the leader's speed always changing.

std::vector<SpeedLimit> divided(std::span<const SpeedLimit> limits) {
  std::vector<SpeedLimit> all{limits.front()};
  for (std::size_t i = 1; i + 1 < limits.size(); ++i) {
    all.push_back(limits[i]);
    const double parts = std::ceil((limits[i + 1].at_m - limits[i].at_m) / kLongestLimitM);
    for (int part = 1; part < parts; ++part) {
      all.push_back(
          {std::lerp(limits[i].at_m, limits[i + 1].at_m, part / parts), limits[i].cruise_mps, kForever});
    }
  }
  all.push_back(limits.back());
  return all;
}

double steady_mps(const Layout& layout, const SpeedLimit& limit) {
  const double rate_mps = layout.pace.rate_mps;
  const double route_m = layout.tracks.front()->route_m(std::max(limit.at_m, 0.0));
  if (!layout.is_open_at(route_m)) {
    return limit.cruise_mps >= rate_mps ? rate_mps : kInColumn * limit.cruise_mps;
  }
  const double to_make_up_m = layout.pace.depth_m(layout.pace.gap_m) - layout.slots.back().behind_m;
  const bool is_opening = route_m < layout.opening_from(route_m)->from_m + to_make_up_m;
  return std::min(rate_mps, kInFormation * limit.cruise_mps) * (is_opening ? kWhileOpening : 1);
}

// A slow place lets one member through every so many seconds. If the leader went on at its own speed, the
// column would leave that place strung out. So it keeps to little more than the speed there until its tail is
// through: just so much more that the column grows by one gap.
void wait_for_tail(const Pace& pace, const Control& control, std::vector<SpeedLimit>& limits) {
  constexpr double kRunUpM = 500;
  const auto followers = static_cast<double>(pace.lengths_m.size() - 1);
  const double closed_m = pace.depth_m(pace.closed_gap_m) / followers;
  const double stretch = 1 + pace.gap_m / (followers * closed_m);
  std::vector<SpeedLimit> alone = limits;
  allow_for_braking(alone, pace.braking_mps2);
  const Motion motion =
      drive(alone, pace, {.start = {-kRunUpM - closed_m}, .end_m = limits.back().at_m}, control).motion;
  struct Restraint {
    double speed_mps;
    double until_m;
  };
  std::deque<Restraint> in_force;  // With rising speeds.
  for (SpeedLimit& limit : std::span(limits).subspan(1)) {
    const double passing_s =
        motion.reaching(limit.at_m).time_s - motion.reaching(limit.at_m - closed_m).time_s;
    const double speed_mps = stretch * closed_m / passing_s;
    while (!in_force.empty() && in_force.back().speed_mps >= speed_mps) {
      in_force.pop_back();
    }
    in_force.push_back(
        {speed_mps, limit.at_m + (followers - 1) * speed_mps * (passing_s + pace.lag_s(pace.closed_gap_m))});
    while (in_force.front().until_m < limit.at_m) {
      in_force.pop_front();
    }
    if (const double share = in_force.front().speed_mps / pace.rate_mps; share < 1) {
      const double steps = std::round(std::log(share) / std::log(kSpeedStep));
      limit.cruise_mps = std::min(limit.cruise_mps, pace.rate_mps * std::pow(kSpeedStep, steps));
    }
  }
}

}  // namespace

std::vector<SpeedLimit> leader_limits(const Layout& layout, const EndStates& ends, const Control& control) {
  const Pace& pace = layout.pace;
  const Course& course = layout.tracks.front()->course();
  std::vector<SpeedLimit> limits;
  if (layout.tracks.size() == 1) {
    limits = speed_limits_of(course, layout.weakest, ends, pace.rate_mps);
  } else {
    limits = divided(speed_limits_of(course, layout.weakest, ends, 2 * pace.rate_mps));
    for (SpeedLimit& limit : limits) {
      limit.cruise_mps = steady_mps(layout, limit);
    }
    if (layout.tracks.size() > 2) {
      wait_for_tail(pace, control, limits);
    }
  }
  allow_for_braking(limits, pace.braking_mps2);
  return limits;
}

}  // namespace overland
