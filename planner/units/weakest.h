#pragma once

#include <span>
#include <vector>

#include "planner/units/unit.h"

namespace overland {

// The first member of each kind. Members of a kind have the same mobility and metric.
std::vector<std::size_t> kinds_of(std::span<const Member> members);

// A member's mover, with the move type and overlay of another.
Mover moving_as(const Mover& route, const Mover& member);

// A mover that can go only where every member can: it has the worst of each limit and the heaviest load
// class, and the metric of the member with least power for its mass.
Mover weakest_of(const Unit& unit);

}  // namespace overland
