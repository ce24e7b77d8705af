#pragma once

#include "planner/costmap/query_context.h"

namespace overland {

// What a mover pays on roads besides their length, in the metric's unit.

// For leaving a road by its side, or joining it there.
double verge_cost(QueryContext& context, const Feature& road);

// For passing between a through road and one that is open only to reach a place on it, either way.
double access_cost(QueryContext& context, const Feature& from, const Feature& to);

// For turning at a junction by an angle in radians, to either side.
double junction_cost(QueryContext& context, double angle);

}  // namespace overland
