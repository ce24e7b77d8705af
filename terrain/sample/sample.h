#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "terrain/geo/coordinates.h"
#include "terrain/import/load.h"

namespace overland {

// An invented valley, 9 km across and the same every time: hills, a ridge with a pass and a tunnel, a river
// with two bridges, a lake, forest, a village, main roads and tracks.

// The CRS of the sample's files.
inline constexpr const char* kSampleCrs = "EPSG:32632";

struct SamplePlace {
  std::string name;
  Geodetic position;  // Its height is zero.
};

// Places on the sample's roads. The first two, "village" and "farm", are on opposite sides of both the river
// and the ridge. Then come "pass", "lake", "north_bridge", "south_bridge" and "forest".
std::vector<SamplePlace> sample_places();

// Writes dem.tif and features.gpkg into a folder, which is made if need be.
Expected<WorldSources> write_sample(const std::filesystem::path& folder);

// Writes the same files in memory and loads them, leaving nothing on disk.
Expected<std::shared_ptr<const World>> load_sample(const LoadOptions& options = {});

}  // namespace overland
