#pragma once

#include <optional>
#include <span>
#include <vector>

#include "terrain/gis/byte_stream.h"
#include "terrain/import/draft/loading.h"
#include "terrain/import/rasters/load_rasters.h"

namespace overland {

struct FeatureFile {
  DataFile file;
  std::optional<OsmFormat> osm_format;  // Empty for a file that GDAL reads.
};

// What the paths given for features hold.
struct FeatureFiles {
  std::vector<std::vector<FeatureFile>> by_source;
  std::vector<RasterFileSource> land_cover;
};

// Throws Failure.
FeatureFiles find_feature_files(std::span<const FeatureSource> sources, Loading& loading);

}  // namespace overland
