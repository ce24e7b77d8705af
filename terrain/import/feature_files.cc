#include "terrain/import/feature_files.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "terrain/import/schemas/rule_file.h"
#include "terrain/import/schemas/rule_matching.h"

namespace overland {
namespace {

constexpr int kSampledCellsAcross = 256;

bool is_raster(const DataFile& file) {
  return matches_any(std::to_array<std::string>({"*.tif", "*.tiff", "*.tif.gz", "*.vrt"}), file.name);
}

bool is_named_world_cover(const DataFile& file) {
  const std::string name = std::filesystem::path(file.name).filename().string();
  return matches_any(world_cover_schema().files, name) &&
         !matches_any(world_cover_schema().except_files, name);
}

// For a tile that was cropped and renamed.
bool holds_world_cover_classes(const DataFile& file, const std::string& crs, Loading& loading) {
  const auto raster = RasterFile::open(file, crs, "--features-crs", loading.systems);
  const Window& whole = raster->header().window;
  const Window middle =
      Window{whole.columns / 2, whole.rows / 2, 0, 0}.grown(kSampledCellsAcross / 2).within(whole);
  const auto is_class = [](double value) {
    return std::ranges::any_of(world_cover_schema().classes,
                               [&](const auto& entry) { return entry.first == value; });
  };
  const std::vector<double> values = raster->read(middle).values;
  return raster->header().holds_bytes && std::ranges::any_of(values, is_class) &&
         std::ranges::all_of(
             values, [&](double value) { return std::isnan(value) || value == 0 || is_class(value); });
}

}  // namespace

FeatureFiles find_feature_files(std::span<const FeatureSource> sources, Loading& loading) {
  FeatureFiles found;
  for (const FeatureSource& source : sources) {
    std::vector<FeatureFile>& vectors = found.by_source.emplace_back();
    const std::vector<DataFile> files = find_data_files(source.path, DataKind::kVector);
    const std::size_t covers_before = found.land_cover.size();
    for (const DataFile& file : files) {
      if (!is_raster(file)) {
        vectors.push_back({file, osm_format_of(file)});
      } else if (is_named_world_cover(file) ||
                 (files.size() == 1 && holds_world_cover_classes(file, source.crs, loading))) {
        found.land_cover.push_back({file, source.crs});
      }
    }
    if (vectors.empty() && found.land_cover.size() == covers_before) {
      throw unreadable(
          files.front().name,
          "holds a grid of values that is not ESA WorldCover; if they are heights, give it with --dem");
    }
  }
  return found;
}

}  // namespace overland
