#pragma once

#include <cstdint>

#include "planner/graph/corridor.h"
#include "planner/graph/cost.h"
#include "planner/heuristics/heuristic.h"

namespace overland {

enum class SearchDirection : std::uint8_t {
  kForward,   // An arc costs the travel from its node to the neighbour.
  kBackward,  // It costs the travel from the neighbour to its node: the search runs from the goal.
};

// All that, with the ground, decides a lattice's arcs.
//
// Arcs are reduced by the bound: one from u to v holds its cost + bound(v) - bound(u), modulo 2^32. A node's
// key is then its cost plus its bound, which is the order that A* wants, and the search never sees the bound.
struct LatticeRules {
  CostScale scale;
  SearchDirection search_direction = SearchDirection::kForward;
  Heuristic heuristic;
  const Corridor* corridor = nullptr;  // If set, no node outside it is entered.
};

// With no branch: only kNever has the top bit, and it gains nothing.
inline Cost reduced(Cost cost, Cost gain_in_heuristic) {
  return cost + (gain_in_heuristic & ((cost >> 31U) - 1));
}

}  // namespace overland
