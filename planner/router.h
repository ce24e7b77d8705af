#pragma once

#include "planner/guide/guide.h"
#include "planner/legs.h"

namespace overland {

// A* on a grid that is turned from each leg's start to its goal. Unless the request fixes that grid, a long
// leg first gets a guide, and only the corridor round it is searched. The references must outlive the result.
Router oriented_grid(const MetricRegistry& metrics, const PreparedSource& prepared);

// The parts of that router, for another that finds its own guides.
std::shared_ptr<QueryContext> oriented_context(const MetricRegistry& metrics, const LegQuery& query,
                                               const Permissions& permissions);
bool is_long_enough_for_guide(const LegQuery& query, const QuerySettings& guide);
// If the corridor holds no route that is about as cheap as the guide, the whole grid is searched.
SearchedLeg search_near_guide(const MetricRegistry& metrics, LegQuery query, const Permissions& permissions,
                              const WorldGuide& guide, SearchBudget& budget);

}  // namespace overland
