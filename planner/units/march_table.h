#pragma once

#include "planner/units/march.h"

namespace overland {

// A row for the start, each via point, halt, wait and bridge, and the goal, in order along the leader's
// track. The holds are those that the march last travelled with.
std::vector<MarchTableRow> march_table(const March& march, std::span<const Hold> holds);

}  // namespace overland
