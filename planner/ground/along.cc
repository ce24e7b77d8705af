#include "planner/ground/along.h"

#include <cmath>

namespace overland {

Leg leg_along(const Line& line, bool forward, const Post& from, const Post& to) {
  if (line.feature->kind == Kind::kGate) {
    return {from.at, to.at};
  }
  return {from.at,     to.at, line.feature, to.height_m - from.height_m, forward ? line.grade : -line.grade,
          line.winding};
}

bool is_barred(Ground& ground, const Line& line, bool forward, const Leg& leg) {
  const PlaneSegment way{leg.from, leg.to};
  const auto is_obstructed = [&] {
    return ground.scenery.obstacle(way) != nullptr || ground.scenery.area_at(way.from) != nullptr;
  };
  if (leg.line == nullptr) {
    return !ground.permissions.may_leave_lines() || is_obstructed();
  }
  if (!(forward ? line.forward : line.backward) || std::isnan(leg.rise_m) || ground.is_shut(way)) {
    return true;
  }
  // Across country, a road is taken only where it carries the entity over something.
  if (ground.permissions.move_type() == MoveType::kCrossCountry && line.feature->level != Level::kBridge) {
    return line.feature->level == Level::kTunnel || !is_obstructed();
  }
  return false;
}

}  // namespace overland
