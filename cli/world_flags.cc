#include "cli/world_flags.h"

#include "cli/progress_line.h"
#include "engine/validation/status.h"

namespace overland {

void WorldFlags::declare(Flags& flags) {
  flags.group("World (with none of these, the built-in sample)");
  flags.paths("world", "FILE", "A world file. A server takes several; the first is the default",
              options_.files);
  flags.paths("dem", "PATH", "An elevation file, or a folder of them", dems_);
  flags.paths("features", "PATH", "A vector file whose layers are known by name or by OSM tags", features_);
  flags.paths("roads", "PATH", "A vector file of roads", roads_);
  flags.paths("rivers", "PATH", "A vector file of rivers", rivers_);
  flags.paths("water", "PATH", "A vector file of lakes and other water", water_);
  flags.paths("barriers", "PATH", "A vector file of barriers", barriers_);
  flags.choice("vertical-datum", {"egm96", "ellipsoid"},
               "What DEM heights mean (default: the file's, else egm96)", vertical_datum_);
  flags.path("geoid", "FILE", "A grid of the geoid that DEM heights are above", geoid_);
  flags.text("dem-crs", "CRS", "For elevation files that have none, such as EPSG:32631", dem_crs_);
  flags.text("features-crs", "CRS", "For vector files that have none", features_crs_);
  flags.whole_number("fill-voids", "CELLS", "Fill voids up to this many cells across", fill_voids_cells_, 0,
                     64);
  flags.paths("profiles", "PATH", "A profile file, or a folder of them", options_.profiles);
  flags.paths("metric-plugin", "LIBRARY", "A shared library of metrics", options_.metric_plugins);
  flags.whole_number("elevation-cache-mb", "MB", "Memory for elevation (default: 512)", cache_mb_, 1,
                     1 << 20);
}

bool WorldFlags::describes_files() const {
  const WorldSources given = sources();
  return !given.features.empty() || !vertical_datum_.empty() || !dem_crs_.empty() || !features_crs_.empty() ||
         !geoid_.empty() || fill_voids_cells_;
}

bool WorldFlags::any_given() const {
  return !options_.files.empty() || !dems_.empty() || describes_files() || !options_.profiles.empty() ||
         !options_.metric_plugins.empty() || cache_mb_;
}

WorldSources WorldFlags::sources() const {
  WorldSources sources;
  for (const auto& path : dems_) {
    ElevationSource& dem = sources.elevation.emplace_back(ElevationSource{
        .path = path, .crs = dem_crs_, .geoid = geoid_, .fill_voids_cells = fill_voids_cells_.value_or(0)});
    if (!vertical_datum_.empty()) {
      dem.vertical_datum = vertical_datum_ == "egm96" ? VerticalDatum::kEgm96 : VerticalDatum::kEllipsoid;
    }
  }
  const auto add = [&](const Paths& paths, std::optional<Kind> kind) {
    for (const auto& path : paths) {
      sources.features.push_back({.path = path, .kind = kind, .crs = features_crs_});
    }
  };
  add(features_, std::nullopt);
  add(roads_, Kind::kRoad);
  add(rivers_, Kind::kRiver);
  add(water_, Kind::kWater);
  add(barriers_, Kind::kBarrier);
  return sources;
}

std::unique_ptr<Worlds> WorldFlags::load(std::size_t default_elevation_cache_mb) const {
  if (!options_.files.empty() && (!dems_.empty() || describes_files())) {
    fail_usage(
        "--world names a file that lists all of a world's data; give it or flags such as --dem, not both");
  }
  if (dems_.empty() && describes_files()) {
    fail_usage("a world needs elevation; give --dem too");
  }
  if (!geoid_.empty() && !vertical_datum_.empty()) {
    fail_usage("--geoid and --vertical-datum both say what heights mean; give one");
  }
  WorldsOptions options = options_;
  options.sources = sources();
  options.elevation_cache_mb = cache_mb_;
  options.default_elevation_cache_mb = default_elevation_cache_mb;
  ProgressLine line;
  options.progress = [&line](std::string_view step, double fraction) { line.show(step, fraction); };
  return or_throw(Worlds::load(std::move(options)));
}

}  // namespace overland
