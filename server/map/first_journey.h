#pragma once

#include <array>

#include "planner/model/mobility.h"
#include "terrain/world.h"

namespace overland {

// A start and a goal to show a world by: on the largest network of roads that an entity can use,
// and otherwise on the ground, either side of the middle. Throws Failure if a file cannot be read.
std::array<Geodetic, 2> first_journey(const World& world, const Mobility& mobility);

}  // namespace overland
