#pragma once

#include <cstdint>
#include <optional>

#include "planner/search/budget.h"
#include "planner/search/endpoint.h"
#include "planner/search/reachability.h"

namespace overland {

struct SearchTask {
  const Endpoint& start;
  const Endpoint& goal;
  PlanePoint start_heading;  // Zero if there is none.
  // Advanced alongside the search, at a small share of its pace, to notice a goal that is enclosed.
  std::function<ReachabilitySearch&()> goal_reachability;
  const Corridor* corridor = nullptr;  // If set, only the verdict kFound means anything.
  bool uses_road_heuristic = true;
  int directions = kFan;
  bool may_coarsen_costs = true;  // Otherwise the verdict is kBudgetSpent if they outgrow the integers.
};

enum class Verdict : std::uint8_t { kFound, kStartEnclosed, kGoalEnclosed, kBudgetSpent };

struct SearchResult {
  Verdict verdict = Verdict::kFound;
  PricedRoute best;     // Unless found, the route to the reached node that is nearest the goal.
  Enclosure enclosure;  // Of the endpoint that the verdict names.
};

// How much coarser a search's unit of cost may be made, in bits.
constexpr int kMostCostHalvings = 60;

// The bound on the cost to the task's goal that search() uses.
Heuristic heuristic_for(QueryContext& context, const SearchTask& task, const CostScale& scale,
                        const Control& control);

// A* from start to goal. The route found is the cheapest on the lattice.
SearchResult search(QueryContext& context, const SearchTask& task, SearchBudget& budget);

}  // namespace overland
