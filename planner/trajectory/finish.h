#pragma once

#include <vector>

#include "planner/smoothing/turns.h"
#include "planner/trajectory/trajectory.h"

namespace overland {

struct Finished {
  std::vector<Station> stations;
  // False where the ground is so rough that the search's samples missed a slope. Search again with more.
  bool keeps_slope_limits = true;
};

// Fits the turns of a smoothed route, clamps it to the ground, and prices what results.
Finished finish(const Route& smooth, const Headings& headings, QueryContext& context, const Control& control);

}  // namespace overland
