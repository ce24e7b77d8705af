#pragma once

#include <span>
#include <vector>

#include "terrain/elevation/mosaic.h"
#include "terrain/import/draft/draft.h"
#include "terrain/import/draft/loading.h"
#include "terrain/import/feature_files.h"

namespace overland {

// Reads the features on or near the terrain into the draft. Returns the boxes that are mapped: those that OSM
// extracts declare, and those round the roads of the other files. With no declared box, none. Throws Failure.
std::vector<Extent> read_features(std::span<const FeatureSource> sources, const FeatureFiles& files,
                                  const Mosaic& elevation, Loading& loading, Draft& draft);

}  // namespace overland
