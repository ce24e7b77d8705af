#pragma once

#include <vector>

#include "terrain/features/features.h"
#include "terrain/features/network.h"
#include "terrain/features/turn_restriction.h"
#include "terrain/report.h"

namespace overland {

// By name, without open ground and the types that only a raster has.
std::vector<TypeReport> count_types(const Features& features, const Network& network);

// Fills in the bridges, tunnels, turn restrictions, length and connected parts.
void describe_roads(const Features& features, const Network& network, std::span<const TurnRestriction> turns,
                    RoadReport& roads);

}  // namespace overland
