#pragma once

#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

// Moves a route from the middle of each two-way road to the mover's own side of it, easing in and out. It
// stays in the middle of a single track, and wherever a wall or a closed zone leaves no room. Its ends stay
// where they are, unless it is to `end_in_lane`.
Route keep_to_lanes(const Route& route, QueryContext& context, bool end_in_lane);

}  // namespace overland
