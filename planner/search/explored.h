#pragma once

#include <vector>

#include "planner/model/result.h"
#include "planner/search/lattice.h"

namespace overland {

// Appends strips of coarse cells that together hold every node that a search reached, until there are
// kMaxExploredStrips in all.
void add_explored(Lattice& lattice, std::vector<Strip>& strips);

}  // namespace overland
