#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/control.h"
#include "planner/schedule/block.h"
#include "planner/schedule/waiting_places.h"
#include "planner/units/motion.h"
#include "planner/units/pace.h"

namespace overland {

// What the ground allows from one place of a track to the next.
struct SpeedLimit {
  double at_m = 0;
  double cruise_mps = 0;   // From here to the next.
  double passing_mps = 0;  // Here.
  double wait_s = 0;       // To turn or change gear here.
};

// One for each station, after one that stands for a straight approach, along which a column comes up to its
// start.
std::vector<SpeedLimit> speed_limits_of(const Course& course, const Mobility& mobility, const EndStates& ends,
                                        double most_mps);

// Lowers each passing speed to one from which all that follow can be kept. A driver needs this done.
void allow_for_braking(std::vector<SpeedLimit>& limits, double braking_mps2);

// A place that is not passed until a time, or without standing there for a while.
struct Stop {
  double at_m = 0;
  double until_s = -kForever;
  double for_s = 0;
};

struct Orders {
  Fix start;  // At rest.
  double end_m = 0;
  std::vector<Stop> stops;
  // Its movement authority: the place that it must be able to stop by at a time. This never falls, and comes
  // to reach `end_m`. May be empty.
  std::function<double(double time_s)> authority_m;
  std::optional<HaltRule> halts;
  const WaitingPlaces* halting_places = nullptr;  // Needed for halts.
};

struct Drive {
  Motion motion;
  std::vector<double> halts_m;
};

// Goes as fast as limits and orders allow, in short steps of even acceleration, and stops at the end. There
// is a fix at each limit. Throws Interrupted or Failure.
Drive drive(std::span<const SpeedLimit> limits, const Pace& pace, Orders orders, const Control& control);

}  // namespace overland
