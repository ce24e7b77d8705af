#pragma once

#include <memory>

#include "terrain/elevation/mosaic.h"
#include "terrain/import/load.h"
#include "terrain/import/loading.h"

namespace overland {

// Both throw Failure.
std::unique_ptr<const Mosaic> load_elevation(std::span<const ElevationSource> sources, Loading& loading);
std::unique_ptr<const Mosaic> load_raster(const RasterSource& source, Loading& loading);

}  // namespace overland
