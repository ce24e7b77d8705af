#pragma once

#include "planner/costmap/route.h"

namespace overland {

// Drops the points along each road that do not change its line by more than a few centimetres, nor its grade
// by much. What is left does not depend on the spacing of nodes, and hardly on how densely the road was
// drawn.
Route simplify_roads(const Route& route);

}  // namespace overland
