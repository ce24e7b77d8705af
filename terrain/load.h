#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "terrain/error.h"
#include "terrain/feature.h"
#include "terrain/world.h"

namespace overland {

enum class VerticalDatum : std::uint8_t { kEgm96, kEllipsoid };

struct ElevationSource {
  std::filesystem::path path;                   // A file or a folder.
  std::string crs;                              // For a file that has none.
  std::optional<VerticalDatum> vertical_datum;  // Unset: what the file declares, else EGM96.
};

struct FeatureSource {
  std::filesystem::path path;
  std::optional<Kind> kind;  // Unset: layers are recognised by name or by OSM tags.
  std::string crs;           // For a file that has none.
};

struct RasterSource {
  std::string name;
  std::filesystem::path path;
};

// Where a world comes from.
struct WorldSources {
  std::vector<ElevationSource> elevation;
  std::vector<FeatureSource> features;
  std::vector<RasterSource> rasters;
};

Expected<std::shared_ptr<const World>> load_world(const WorldSources& sources);

}  // namespace overland
