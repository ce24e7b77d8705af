#pragma once

#include "planner/smoothing/polyline.h"

namespace overland {

// Keeps the cheapest subset of the corners in which a segment skips no more than two of them, counting
// `corner_cost` against each one off road. With `keeps_bends` it skips only slight ones. Returns whether any
// was dropped.
bool skip_corners(Polyline& corners, bool keeps_bends, double corner_cost, QueryContext& context);

// Moves off-road corners `reach_m` to one side or the other where that is cheaper.
void nudge_corners(Polyline& corners, double reach_m, QueryContext& context);

// Adds corners near the ends of the off-road segments that meet at a sharp bend, so that it can be cut.
void open_corners(Polyline& corners, QueryContext& context);

}  // namespace overland
