#include "terrain/import/world_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/toml_table.h"
#include "terrain/import/schemas/rule_file.h"

namespace overland {
namespace {

constexpr int kFormatVersion = 1;

std::vector<std::filesystem::path> paths_of(const TomlTable& table) {
  auto paths = table.paths("path");
  if (paths.empty()) {
    table.fail("path", "is missing; name a file or folder");
  }
  return paths;
}

// A key that holds paths stands for tables that have only a path.
template <class Source, class Read>
std::vector<Source> read_sources(const TomlTable& root, std::string_view key, const Read& read) {
  std::vector<Source> sources;
  if (!root.has_table(key)) {
    for (const auto& path : root.paths(key)) {
      sources.push_back({.path = path});
    }
    return sources;
  }
  for (const TomlTable& table : root.tables(key)) {
    Source source = read(table);
    for (const auto& path : paths_of(table)) {
      source.path = path;
      sources.push_back(source);
    }
  }
  return sources;
}

ElevationSource read_elevation(const TomlTable& table) {
  table.allow_only({"path", "crs", "vertical_datum", "geoid", "height_unit", "nodata", "fill_voids_cells"});
  ElevationSource source{
      .crs = table.text("crs").value_or(""),
      .geoid = table.path("geoid").value_or(""),
      .nodata = table.number("nodata", -1e39, 1e39),
      .fill_voids_cells = table.integer("fill_voids_cells", 0, kMaxFillVoidsCells).value_or(0)};
  if (const auto datum =
          read_choice(table, "vertical_datum", std::to_array<std::string_view>({"egm96", "ellipsoid"}))) {
    if (table.has("geoid")) {
      table.fail("geoid", "give this or vertical_datum, not both");
    }
    source.vertical_datum = datum == "egm96" ? VerticalDatum::kEgm96 : VerticalDatum::kEllipsoid;
  }
  constexpr auto kUnits = std::to_array<std::string_view>({"m", "ft", "us_ft", "dm", "cm"});
  constexpr std::array kMetres{1.0, 0.3048, 1200.0 / 3937, 0.1, 0.01};
  if (const auto unit = read_choice(table, "height_unit", kUnits)) {
    source.metres_per_unit = kMetres[std::ranges::find(kUnits, *unit) - kUnits.begin()];
  }
  return source;
}

FeatureSource read_features(const TomlTable& table) {
  table.allow_only({"path", "kind", "crs", "schema", "attributes", "rules"});
  FeatureSource source{.kind = read_kind(table),
                       .crs = table.text("crs").value_or(""),
                       .rules = read_rules(table),
                       .attributes = read_attribute_names(table)};
  read_schema_key(table, source);
  return source;
}

std::vector<RasterSource> read_rasters(const TomlTable& root) {
  std::vector<RasterSource> rasters;
  for (const TomlTable& table : root.tables("rasters")) {
    table.allow_only({"name", "path", "crs"});
    const std::string name(trimmed(table.text("name").value_or("")));
    if (name.empty() || std::ranges::find(rasters, name, &RasterSource::name) != rasters.end()) {
      table.fail("name", "give each raster a name of its own");
    }
    const auto paths = paths_of(table);
    if (paths.size() > 1) {
      table.fail("path", "name one file, or a folder of them");
    }
    rasters.push_back({name, paths.front(), table.text("crs").value_or("")});
  }
  return rasters;
}

WorldFile read_world(const TomlTable& root, const std::filesystem::path& file) {
  root.allow_format_version(kFormatVersion);
  root.allow_only({"format_version", "name", "crs", "elevation", "features", "rasters", "profiles",
                   "metric_plugins", "elevation_cache_mb", "join_distance_m", "driving_side"});
  // GCC 12 destroys a nested aggregate twice if an initialiser after it throws, so these are assignments.
  WorldFile world;
  world.name = trimmed(root.text("name").value_or(decode_text(file.stem().string())));
  world.sources.elevation = read_sources<ElevationSource>(root, "elevation", read_elevation);
  world.sources.features = read_sources<FeatureSource>(root, "features", read_features);
  world.sources.rasters = read_rasters(root);
  world.crs = read_crs_key(root);
  world.profiles = root.paths("profiles");
  world.metric_plugins = root.paths("metric_plugins");
  world.elevation_cache_mb = root.integer("elevation_cache_mb", 1, 1 << 20);
  if (const auto metres = root.number("join_distance_m", 0, 10)) {
    world.sources.join_distance_m = *metres;
  }
  if (const auto side =
          read_choice(root, "driving_side", std::to_array<std::string_view>({"left", "right"}))) {
    world.sources.driving_side = side == "left" ? DrivingSide::kLeft : DrivingSide::kRight;
  }
  if (world.name.empty()) {
    root.fail("name", "is empty; give a name, or leave the key out");
  }
  if (world.sources.elevation.empty()) {
    root.fail("elevation", R"(is missing; add elevation = "dem.tif")");
  }
  return world;
}

}  // namespace

Expected<WorldFile> read_world_file(const std::filesystem::path& file) {
  try {
    return read_world(TomlTable::read(file), file);
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
