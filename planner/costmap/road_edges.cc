#include "planner/costmap/road_edges.h"

#include <cmath>

namespace overland {

RouteSegment segment_along(const RoadSegment& road, bool forward, const RoadNode& from, const RoadNode& to) {
  if (road.feature->kind == Kind::kGate) {
    return {from.at, to.at};
  }
  return {from.at,
          to.at,
          road.feature,
          to.height_m - from.height_m,
          forward ? road.grade : -road.grade,
          road.winding,
          from.height_m};
}

bool is_barred(QueryContext& context, const RoadSegment& road, bool forward, const RouteSegment& segment) {
  const PlaneSegment way{segment.from, segment.to};
  const auto is_obstructed = [&] { return !context.costmap.is_clear(way); };
  if (segment.road == nullptr) {
    return !context.permissions.may_leave_roads() || is_obstructed();
  }
  if (!(forward ? road.forward : road.backward) || std::isnan(segment.rise_m) ||
      context.costmap.is_closed(way)) {
    return true;
  }
  // Across country, a road is taken only where it carries the entity over something.
  if (context.permissions.move_type() == MoveType::kCrossCountry && road.feature->level != Level::kBridge) {
    return road.feature->level == Level::kTunnel ||
           (!is_obstructed() && context.costmap.crossing_penalty_s(way) == 0);
  }
  return false;
}

}  // namespace overland
