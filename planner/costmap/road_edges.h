#pragma once

#include "planner/costmap/query_context.h"

namespace overland {

// The move along a road from one height to another, as a segment. The way through a gate counts as off road.
RouteSegment segment_along(const RoadSegment& road, bool forward, const RoadNode& from, const RoadNode& to);

// Whether anything but its price keeps the entity from such a segment.
bool is_barred(QueryContext& context, const RoadSegment& road, bool forward, const RouteSegment& segment);

}  // namespace overland
