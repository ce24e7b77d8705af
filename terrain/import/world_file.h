#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "terrain/import/load.h"

namespace overland {

// A world file, which docs/terrain.md describes. Paths are resolved against its folder.
struct WorldFile {
  std::string name;  // The file's stem unless it gives one.
  WorldSources sources;
  std::string crs;                              // For projected positions that name none. May be empty.
  std::vector<std::filesystem::path> profiles;  // Files or folders.
  std::vector<std::filesystem::path> metric_plugins;
  std::optional<std::size_t> elevation_cache_mb;
};

Expected<WorldFile> read_world_file(const std::filesystem::path& file);

}  // namespace overland
