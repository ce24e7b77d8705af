#pragma once

#include "terrain/features/network.h"
#include "terrain/import/draft/draft.h"
#include "terrain/report.h"

namespace overland {

// Makes one graph of a draft's lines, which are densified. Lines of a kind meet where they share a vertex,
// where they cross on the ground and on the same layer, and where a dead end stops just short.
Network make_network(const Draft& draft, double join_distance_m, RoadReport& report);

}  // namespace overland
