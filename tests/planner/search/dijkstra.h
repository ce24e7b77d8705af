// Slow, plain searches for the planner's to agree with. Each gives infinity where there is no route.
#pragma once

#include <functional>

#include "planner/search/endpoint.h"

namespace overland::test {

// Of turning by an angle in degrees, positive to the right.
using TurnCost = std::function<float(double)>;

// The least cost between two ends on the planner's own graph, with its rounding of each step but none of its
// searching: no bound, no buckets and no 32-bit sums.
double least_cost_on_lattice(overland::QueryContext& context, const Endpoint& start, const Endpoint& goal,
                             const TurnCost& turn_cost = {}, PlanePoint start_heading = {});

// The same, but of the graph it takes only which nodes are neighbours. It tests each move for obstacles and
// prices it by itself, one at a time.
double least_cost_at_own_prices(overland::QueryContext& context, const Endpoint& start, const Endpoint& goal);

// The least cost between two nodes of a square grid with eight edges each, from -reach to reach both ways.
double least_cost_on_grid(int reach, GridIndex start, GridIndex goal,
                          const std::function<double(GridIndex from, GridIndex to)>& edge_cost);

}  // namespace overland::test
