#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "terrain/geo/cells.h"

namespace overland {

// Both replace a file that is there, and throw Failure.

void write_geotiff(const std::filesystem::path& file, const Cells<float>& cells, const Placement& placement,
                   const std::string& crs, std::optional<double> nodata = std::nullopt);

struct WrittenFeature {
  std::string layer;
  std::string wkt;
  std::vector<std::pair<std::string, std::string>> attributes;
};

void write_geopackage(const std::filesystem::path& file, std::span<const WrittenFeature> features,
                      const std::string& crs);

}  // namespace overland
