#pragma once

#include "planner/costmap/query_context.h"

namespace overland {

// What a metre costs at the least, whatever it rises or falls, by the metric's own bound. Zero, which is
// always right, where that bound is lower for some rise than on the level.
double least_cost_per_m_along(QueryContext& context, const Going& going);
double least_cost_per_m_off_road(QueryContext& context);

}  // namespace overland
