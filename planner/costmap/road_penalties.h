#pragma once

#include "planner/costmap/query_context.h"

namespace overland {

// What a mover pays on roads besides their length, in the metric's unit.

// For leaving a road by its side. That pays for coming back too, so a mover that starts off road joins one
// for nothing, unless the road is one that may be joined only where the map says.
double leaving_cost(QueryContext& context, const Feature& road);
double joining_cost(QueryContext& context, const Feature& road);

// For passing from a through road into one that is open only to reach a place on it.
double access_cost(QueryContext& context, const Feature& from, const Feature& to);

// For turning at a junction by an angle in radians, to either side.
double junction_cost(QueryContext& context, double angle);

// For turning round in the middle of a road.
double turning_round_cost(QueryContext& context);

}  // namespace overland
