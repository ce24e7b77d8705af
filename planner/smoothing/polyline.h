#pragma once

#include <span>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

// A corner of a route that is being smoothed.
struct Corner : Waypoint {
  double cost = 0;    // Of the segment that leaves it.
  bool fresh = true;  // That segment is new since shortcuts were last looked for.
};

using Polyline = std::vector<Corner>;

Polyline price_route(const Route& route, QueryContext& context);

// Of the segments and, where the metric charges for them, the turns.
double total_cost(std::span<const Corner> corners, QueryContext& context);

// Of the turn at `at`. Zero unless the metric charges for turns.
double turn_cost(PlanePoint before, PlanePoint at, PlanePoint after, QueryContext& context);

}  // namespace overland
