#include "terrain/import/rasters/datums.h"

#include <fmt/format.h>

namespace overland {

Datum Datums::of(const GridFile& grid, const ElevationSource& source) {
  using Declared = DeclaredDatum::Kind;
  if (!source.geoid.empty()) {
    return from_grid(std::filesystem::absolute(source.geoid).string());
  }
  const DeclaredDatum& declared = grid.file->header().datum;
  Declared kind = declared.kind;
  if (source.vertical_datum) {
    kind = source.vertical_datum == VerticalDatum::kEgm96 ? Declared::kEgm96 : Declared::kEllipsoid;
  }
  if (kind == Declared::kEllipsoid) {
    return {.name = "ellipsoid"};
  }
  if (kind != Declared::kOther) {
    return egm96(kind == Declared::kNone);
  }
  const auto [known, is_new] = declared_.try_emplace(declared.compound_wkt);
  if (is_new) {
    known->second = find(declared, grid.footprint.centre);
  }
  return known->second;
}

Datum Datums::egm96(bool assumed) {
  if (!egm96_) {
    egm96_ = Geoid::egm96();
  }
  return {.geoid = egm96_, .name = "EGM96", .assumed = assumed};
}

Datum Datums::from_grid(const std::string& grid) {
  auto& geoid = grids_[grid];
  if (!geoid) {
    geoid = std::make_shared<const Geoid>(grid);
  }
  return {.geoid = geoid, .name = std::filesystem::path(grid).filename().string()};
}

Datum Datums::find(const DeclaredDatum& declared, Geodetic place) {
  const GeoidGrid grid = find_geoid_grid(declared.compound_wkt, place.longitude_deg, place.latitude_deg);
  if (grid.installed) {
    return from_grid(grid.name);
  }
  Datum datum = egm96(true);
  datum.warning = fmt::format(
      "heights are in \"{}\", {}; using EGM96, which may be a metre or two out. Name a geoid file with "
      "--geoid",
      declared.name,
      grid.name.empty() ? "for which PROJ knows no grid here"
                        : "whose grid " + grid.name + " is not installed");
  return datum;
}

}  // namespace overland
