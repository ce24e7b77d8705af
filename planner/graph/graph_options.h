#pragma once

#include <cstdint>

#include "planner/graph/corridor.h"
#include "planner/graph/cost.h"

namespace overland {

enum class SearchDirection : std::uint8_t {
  kForward,   // An arc costs the travel from its node to the neighbour.
  kBackward,  // It costs the travel from the neighbour to its node: the search runs from the goal.
};

// With a QueryContext, these decide every arc of the graph. None depends on a search's start or goal.
struct GraphOptions {
  CostScale scale;
  SearchDirection search_direction = SearchDirection::kForward;
  const Corridor* corridor = nullptr;  // If set, no node outside it is entered.
  int directions = kFan;               // 8, 16 or 32.
};

}  // namespace overland
