#pragma once

#include <optional>

#include "planner/search/search.h"

namespace overland {

// Searches a coarser lattice first, recursively, and then this one only near the route found there. A coarse
// lattice misses gaps and passes, so the route may cost more than the best. If no route is found, or the plan
// is too short to gain, the result is empty and proves nothing.
std::optional<PricedRoute> search_fast(QueryContext& context, const SearchTask& task, SearchBudget& budget);

}  // namespace overland
