#pragma once

#include <memory>
#include <string>
#include <vector>

#include "terrain/elevation/mosaic.h"
#include "terrain/features/features.h"
#include "terrain/features/network.h"
#include "terrain/report.h"

namespace overland {

// What a load makes, and a World is a view of.
struct WorldParts {
  std::string version;
  std::unique_ptr<const Mosaic> elevation;
  std::vector<std::unique_ptr<const Mosaic>> rasters;
  std::vector<std::string> raster_names;
  Features features;
  Network network;
  WorldReport report;
};

}  // namespace overland
