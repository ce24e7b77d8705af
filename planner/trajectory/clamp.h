#pragma once

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

// Gives every point its true height, and adds points until straight lines between them keep to the ground.
// Bridges and tunnels run between the ground at their ends, and roads straight across voids. Off-road
// segments are also cut where they enter and leave water.
Route clamp_to_ground(const Route& route, QueryContext& context, const Control& control);

}  // namespace overland
