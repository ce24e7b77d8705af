#pragma once

#include <memory>

#include "terrain/elevation/mosaic.h"
#include "terrain/import/draft/loading.h"
#include "terrain/import/draft/sources.h"

namespace overland {

struct RasterFileSource {
  DataFile file;
  std::string crs;  // If it has none.
};

// All throw Failure.
std::unique_ptr<const Mosaic> load_elevation(std::span<const ElevationSource> sources, Loading& loading);
std::unique_ptr<const Mosaic> load_raster(const RasterSource& source, Loading& loading);
std::unique_ptr<const Mosaic> load_land_cover(std::span<const RasterFileSource> files, Loading& loading);

}  // namespace overland
