#include "planner/smoothing/turn_meter.h"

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

}  // namespace overland
