#pragma once

#include "planner/guide/guide.h"
#include "planner/legs.h"

namespace overland {

// A* on a grid that is turned from each leg's start to its goal. Unless the request fixes that grid, a long
// leg first gets a guide, and only the corridor round it is searched. The references must outlive the result.
Router oriented_grid(const MetricRegistry& metrics, const PreparedSource& prepared);

}  // namespace overland
