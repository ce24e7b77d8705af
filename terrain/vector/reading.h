#pragma once

#include <span>

#include "terrain/load.h"
#include "terrain/loading.h"
#include "terrain/vector/draft.h"

namespace overland {

// Reads the features on or near the terrain. Areas are cut into pieces at once; lines and marks are kept
// whole. Throws Failure.
Draft read_features(std::span<const FeatureSource> sources, Loading& loading);

}  // namespace overland
