#pragma once

#include <span>

#include "terrain/import/draft.h"
#include "terrain/import/load.h"
#include "terrain/import/loading.h"

namespace overland {

// Reads the features on or near the terrain. Areas are cut into pieces at once; lines and marks are kept
// whole. Throws Failure.
Draft read_features(std::span<const FeatureSource> sources, Loading& loading);

}  // namespace overland
