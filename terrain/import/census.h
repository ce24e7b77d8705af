#pragma once

#include <vector>

#include "terrain/features/features.h"
#include "terrain/features/network.h"
#include "terrain/report.h"

namespace overland {

// By name, without open ground.
std::vector<TypeReport> count_types(const Features& features, const Network& network);

// Fills in the bridges, tunnels, length and connected parts.
void describe_roads(const Features& features, const Network& network, RoadReport& roads);

}  // namespace overland
