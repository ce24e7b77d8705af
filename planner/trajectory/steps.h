#pragma once

#include <span>
#include <vector>

#include "planner/trajectory/samples.h"

namespace overland {

// A course as the lines of a route card. A road's ways are one step for as long as they keep its name, type
// and level, and the course does not turn from one into the next.
std::vector<PathStep> steps_of(const Course& course, const Timing& timing, std::span<const Sample> samples,
                               const World& world, const Mobility& mobility);

}  // namespace overland
