#pragma once

#include <cstdint>

#include "planner/search/bound.h"
#include "planner/search/corridor.h"
#include "planner/search/cost.h"

namespace overland {

enum class Sense : std::uint8_t {
  kForward,   // An arc costs the travel from its node to the neighbour.
  kBackward,  // It costs the travel from the neighbour to its node: the search runs from the goal.
};

// All that, with the ground, decides a lattice's arcs.
//
// Arcs are reduced by the bound: one from u to v holds its cost + bound(v) - bound(u), modulo 2^32. A node's
// key is then its cost plus its bound, which is the order that A* wants, and the search never sees the bound.
struct LatticeRules {
  CostScale scale;
  Sense sense = Sense::kForward;
  Bound bound;
  const Corridor* corridor = nullptr;  // If set, no node outside it is entered.
};

// With no branch: only kNever has the top bit, and it gains nothing.
inline Cost reduced(Cost cost, Cost gain_in_bound) { return cost + (gain_in_bound & ((cost >> 31U) - 1)); }

}  // namespace overland
