#pragma once

#include <memory>
#include <string>
#include <vector>

#include <optional>
#include "terrain/elevation/mosaic.h"
#include "terrain/features/features.h"
#include "terrain/features/land_cover.h"
#include "terrain/features/network.h"
#include "terrain/features/turn_restriction.h"
#include "terrain/report.h"

namespace overland {

// What a load makes, and a World is a view of.
struct WorldParts {
  std::string version;
  std::unique_ptr<const Mosaic> elevation;
  std::vector<std::unique_ptr<const Mosaic>> rasters;
  std::vector<std::string> raster_names;
  std::optional<LandCoverRaster> land_cover;
  Features features;
  Network network;
  std::vector<TurnRestriction> turn_restrictions;
  WorldReport report;
};

}  // namespace overland
