#pragma once

#include <optional>

#include "planner/search/search.h"

namespace overland {

// A route on a coarser lattice, which shows a finer search the way.
struct Guide {
  PricedRoute best;
  double node_spacing_m = 0;
};

// For the search of a guide whose nodes are this many times further apart than the context's.
Resolution coarser_resolution(const QueryContext& context, double coarser_by);

// A guide on the context's own plane, for a plan that is long enough to gain by one. A fast plan's is
// coarser, and may have a guide of its own. A coarse lattice misses gaps and passes, so an empty result
// proves nothing.
std::optional<Guide> coarse_guide(QueryContext& context, const SearchTask& task, bool is_fast,
                                  SearchBudget& budget);

// Searches the corridor round a guide. Unless the context keeps to eight directions, a plan that is not fast
// gets 32. Empty if it finds no route there, or none that is about as cheap as the guide.
std::optional<PricedRoute> search_near(const Guide& guide, QueryContext& context, SearchTask task,
                                       bool is_fast, SearchBudget& budget);

}  // namespace overland
