#pragma once

#include <vector>

#include "terrain/features/features.h"
#include "terrain/features/network.h"
#include "terrain/features/turn_restriction.h"
#include "terrain/import/draft/draft.h"

namespace overland {

// Finds the segments of each turn restriction. Those that cannot be followed through the network are counted
// in `left_out`. The result is sorted by path, and has no repeats.
std::vector<TurnRestriction> resolve_turns(std::span<const DraftTurn> turns, const Features& features,
                                           const Network& network, CountsByFileAndReason& left_out);

}  // namespace overland
