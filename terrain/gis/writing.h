#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "terrain/geo/cells.h"

namespace overland {

// All replace a file that is there, and throw Failure.

void write_geotiff(const std::filesystem::path& file, const Cells<float>& cells, const Placement& placement,
                   const std::string& crs, std::optional<double> nodata = std::nullopt);

struct MapClass {
  std::string_view name;
  std::array<std::uint8_t, 3> rgb;
};

// With a colour table. A cell holds 1 for the legend's first class, and so on; 0 is no data.
void write_geotiff(const std::filesystem::path& file, const Cells<std::uint8_t>& cells,
                   const Placement& placement, const std::string& crs, std::span<const MapClass> legend);

struct WrittenFeature {
  std::string layer;
  std::string wkt;
  std::vector<std::pair<std::string, std::string>> attributes;
};

void write_geopackage(const std::filesystem::path& file, std::span<const WrittenFeature> features,
                      const std::string& crs);

}  // namespace overland
