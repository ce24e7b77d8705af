#include "planner/smoothing/turn_meter.h"

#include <algorithm>
#include <cmath>

namespace overland {

bool TurnMeter::add(std::span<const Waypoint> route) {
  for (std::size_t i = 1; i + 1 < route.size(); ++i) {
    const PlanePoint in = route[i].at - route[i - 1].at;
    if (route[i].tight_turn) {
      reset();
    } else if (!add(length(in), turn_between(in, route[i + 1].at - route[i].at))) {
      return false;
    }
  }
  return true;
}

double turning_of(std::span<const Waypoint> curve) {
  double turning = 0;
  for (std::size_t i = 2; i < curve.size(); ++i) {
    turning += std::abs(turn_between(curve[i - 1].at - curve[i - 2].at, curve[i].at - curve[i - 1].at));
  }
  return turning;
}

double sweep_of(std::span<const Waypoint> curve) {
  double heading = 0;
  double least = 0;
  double most = 0;
  for (std::size_t i = 2; i < curve.size(); ++i) {
    heading += turn_between(curve[i - 1].at - curve[i - 2].at, curve[i].at - curve[i - 1].at);
    least = std::min(least, heading);
    most = std::max(most, heading);
  }
  return most - least;
}

}  // namespace overland
