#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "planner/costmap/slope_sampler.h"
#include "planner/validation/violation.h"

namespace overland {

// The length over which slopes are judged: two elevation cells, and 10 m at least.
inline double slope_window_m(const CellSize& cell) { return std::max(10.0, 2 * cell.long_m); }

// Where an unbroken run of off-road segments is too steep: on average over a window of that length, or at one
// point. In order, and a window apart at least.
std::vector<Violation> slope_violations(std::span<const PathSegment> run, SlopeSampler& slopes,
                                        Strictness strictness);

}  // namespace overland
