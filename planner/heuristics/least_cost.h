#pragma once

#include "planner/costmap/query_context.h"

namespace overland {

// The least that a metre costs, whatever it rises or falls, by the metric's own lower bound. If that bound is
// lower for some rise than on the level, this is zero, which is always safe.
double least_cost_per_m_along(QueryContext& context, const Going& going);
double least_cost_per_m_off_road(QueryContext& context);

}  // namespace overland
