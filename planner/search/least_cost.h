#pragma once

#include "planner/ground/ground.h"

namespace overland {

// What a metre costs at the least, whatever it rises or falls, by the metric's own bound. Zero, which is
// always right, where that bound is lower for some rise than on the level.
double least_cost_per_m_along(Ground& ground, const Going& going);
double least_cost_per_m_off_road(Ground& ground);

}  // namespace overland
