#include "terrain/import/areas/multipolygon.h"

#include <algorithm>

#include "terrain/geo/box_index.h"
#include "terrain/import/areas/chains.h"
#include "terrain/import/areas/cut_area.h"
#include "terrain/import/areas/nesting.h"
#include "terrain/import/draft/pieces.h"

namespace overland {
namespace {

void append(std::vector<Ring>& to, std::vector<Ring> more) {
  std::ranges::move(more, std::back_inserter(to));
}

std::vector<Ring> chains_of(std::span<const SurfaceLine> lines, const Frame& frame) {
  std::vector<Ring> flat;
  for (const SurfaceLine& line : lines) {
    flat.push_back(in_plane(line, frame));
  }
  return joined(std::move(flat));
}

// False if the outline has gaps, or no ring that could be an outer one.
bool close_rings(CutArea& area) {
  std::vector<Ring> open_outer = take_open(area.outer);
  const std::vector<Ring> open_inner = take_open(area.inner);
  append(open_outer, take_open(area.unspecified));
  // The lines of one ring may have been given different roles.
  std::vector<Ring> mixed = open_outer;
  append(mixed, open_inner);
  mixed = joined(std::move(mixed));
  if (std::ranges::all_of(mixed, is_closed)) {
    append(area.unspecified, std::move(mixed));
    return !area.outer.empty() || !area.unspecified.empty();
  }
  append(area.outer, joined(std::move(open_outer)));
  append(area.inner, open_inner);
  return false;
}

}  // namespace

AssembledArea assemble_area(const AreaOutline& outline, const ExtractContext& extract) {
  SurfaceLine points;
  for (const auto* lines : {&outline.outer, &outline.inner, &outline.unspecified}) {
    for (const SurfaceLine& line : *lines) {
      points.insert(points.end(), line.begin(), line.end());
    }
  }
  if (points.empty() || Box::around(points).radius_m() > kMaxFeatureRadiusM) {
    return {};
  }
  const Frame frame = frame_among(points);
  CutArea area;
  area.outer = chains_of(outline.outer, frame);
  area.inner = chains_of(outline.inner, frame);
  area.unspecified = chains_of(outline.unspecified, frame);
  if (close_rings(area)) {
    return {.polygons = on_surface(nested(area.outer, area.inner, area.unspecified), frame)};
  }
  area.cut_ends = in_plane(outline.cut_ends, frame);
  area.dry_land = in_plane({extract.dry_land.begin(), extract.dry_land.end()}, frame);
  std::optional<CutLine> cut;
  if (const auto bounds = CutLine::bounds_near(extract.bounds, extent_of(points))) {
    cut.emplace(*bounds, frame);
  }
  return {.polygons = on_surface(mend_area(area, cut ? &*cut : nullptr), frame), .had_gaps = true};
}

}  // namespace overland
