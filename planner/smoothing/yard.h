#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

// The ground round a place on a route where a vehicle may shunt to and fro. Beside a road, a mover that keeps
// to roads has only those: its own, and any other that runs both ways. No part of its body may touch a wall,
// nor its middle water that it cannot cross.
class Yard {
 public:
  // `part` is the part of the route there. The context must outlive this.
  Yard(std::span<const Waypoint> part, QueryContext& context);

  // Gives each segment of a drawn curve its road. Empty if any is not allowed.
  std::optional<Route> lay(std::span<const Waypoint> curve);

 private:
  const RoadSegment* road_under(const PlaneSegment& piece) const;
  bool body_is_clear(const PlaneSegment& piece);

  QueryContext& context_;
  std::vector<RoadSegment> roads_;
  double stray_m_;
  bool may_leave_roads_;
};

}  // namespace overland
