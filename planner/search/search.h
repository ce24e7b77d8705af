#pragma once

#include <cstdint>
#include <optional>

#include "planner/search/effort.h"
#include "planner/search/end.h"
#include "planner/search/flood.h"

namespace overland {

struct SearchTask {
  const End& start;
  const End& goal;
  PlanePoint start_heading;  // Zero if there is none.
  // Advanced alongside the search, at a small share of its pace, to notice a goal that is walled in.
  std::function<Flood&()> goal_flood;
  const Corridor* corridor = nullptr;  // If set, only the verdict kFound means anything.
  bool uses_road_bound = true;
};

enum class Verdict : std::uint8_t { kFound, kStartEnclosed, kGoalEnclosed, kBudgetSpent };

struct SearchResult {
  Verdict verdict = Verdict::kFound;
  PricedRoute best;     // Unless found, the route to the reached node that is nearest the goal.
  Enclosure enclosure;  // Of the end that the verdict names.
};

// A* from start to goal. The route found is the cheapest on the lattice.
SearchResult search(Ground& ground, const SearchTask& task, Effort& effort);

}  // namespace overland
