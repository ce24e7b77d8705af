#include "terrain/import/osm/osm_shapes.h"

#include <algorithm>
#include <set>

#include "terrain/import/areas/bounds.h"
#include "terrain/import/areas/multipolygon.h"
#include "terrain/import/draft/pieces.h"
#include "terrain/import/schemas/meaning.h"

namespace overland {
namespace {

// An open way with an area's tags is taken for one if its gap is this small a share of its length, or if both
// its ends are near the extract's edge.
constexpr double kLargestGapShare = 0.25;
constexpr double kPastCutM = 20;

bool has_area_tags(const Tags& tags) {
  if (tags.is("natural", {"coastline"}) || tags.is("area", {"no"})) {
    return false;
  }
  return tags.is("area", {"yes"}) || tags.is("waterway", {"riverbank", "dock"}) ||
         std::ranges::any_of(std::array{"building", "landuse", "landcover", "natural", "leisure", "water"},
                             [&](const char* key) { return tags.has(key); });
}

// The longest segment, and the whole length.
std::pair<double, double> measure(const SurfaceLine& line) {
  double longest_m = 0;
  double length_m = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    longest_m = std::max(longest_m, distance(line[i - 1], line[i]));
    length_m += distance(line[i - 1], line[i]);
  }
  return {longest_m, length_m};
}

// From a point to the edge of the extract that it is in or near. The depth is negative outside.
struct WayOut {
  double depth_m = HUGE_VAL;
  Geocentric past_cut;
};

WayOut way_out_from(Geocentric point, std::span<const Extent> all_bounds, const SurfaceLine& line) {
  const auto bounds = CutLine::bounds_near(all_bounds, extent_of(line));
  if (!bounds) {
    return {};
  }
  const Frame frame(to_geodetic(point), 0);
  const CutLine cut(*bounds, frame);
  return {cut.depth_m({}), frame.to_surface((cut.depth_m({}) + kPastCutM) * cut.outward({}))};
}

SourceShape assembled(AreaOutline outline, bool is_whole, const ExtractContext& extract) {
  AssembledArea area = assemble_area(outline, extract);
  SourceShape shape{.polygons = std::move(area.polygons)};
  if (area.had_gaps) {
    shape.repair = "an area with gaps in its outline, closed across them or along the edge of the extract";
    shape.cut_ends = std::move(outline.cut_ends);
    for (auto* lines : {&outline.outer, &outline.inner, &outline.unspecified}) {
      std::ranges::move(*lines, std::back_inserter(shape.known_outline));
    }
  } else if (!is_whole) {
    shape.repair = "an area that lacks whole rings, kept without them";
  }
  return shape;
}

}  // namespace

bool OsmShapes::is_area(const OsmWay& way, const Tags& tags) const {
  if (way.is_closed()) {
    return has_area_tags(tags);
  }
  if (tags.has("highway") || tags.has("barrier") || tags.has("railway") || is_waterway(tags) ||
      !kind_of_area(tags)) {
    return false;
  }
  const WayParts parts = data_->parts_of(way, *file_);
  if (parts.lines.size() != 1) {
    return false;
  }
  const SurfaceLine& line = parts.lines.front();
  const auto is_at_cut = [&](Geocentric end) {
    return way_out_from(end, data_->cuts(), line).depth_m < kNearCutM;
  };
  return distance(line.front(), line.back()) < kLargestGapShare * measure(line).second ||
         (is_at_cut(line.front()) && is_at_cut(line.back()));
}

SourceShape OsmShapes::line_of(const OsmWay& way, const Tags& tags) const {
  WayParts parts = data_->parts_of(way, *file_);
  SourceShape shape{.lines = std::move(parts.lines), .cut_ends = std::move(parts.cut_ends)};
  if (!parts.is_whole) {
    shape.repair = "a way that lacks nodes, split there";
    if (!tags.has("highway") && (is_waterway(tags) || tags.has("barrier") || tags.is("natural", {"cliff"}))) {
      continue_to_cut(shape);
    }
  }
  return shape;
}

// A river whose next node lay outside the extract stops just short of the edge, where a route would slip
// round it.
void OsmShapes::continue_to_cut(SourceShape& shape) const {
  for (SurfaceLine& line : shape.lines) {
    const double reach_m = std::max(kNearCutM, 2 * measure(line).first);
    for (int end = 0; end < 2; ++end) {
      if (std::ranges::count(shape.cut_ends, line.back()) > 0) {
        const WayOut out = way_out_from(line.back(), data_->cuts(), line);
        if (out.depth_m > 0 && out.depth_m < reach_m) {
          line.push_back(out.past_cut);
        }
      }
      std::ranges::reverse(line);
    }
  }
}

SourceShape OsmShapes::area_of(const OsmWay& way, const Tags& tags) const {
  WayParts parts = data_->parts_of(way, *file_);
  if (parts.is_whole && way.is_closed()) {
    return {.polygons = {std::move(parts.lines)}};
  }
  const bool is_water = kind_of_area(tags) == Kind::kWater;
  return assembled({.outer = std::move(parts.lines), .cut_ends = std::move(parts.cut_ends)}, false,
                   {data_->cuts(), is_water ? data_->dry_land(*file_) : std::span<const Geocentric>()});
}

SourceShape OsmShapes::lines_of(const OsmRelation& relation) const {
  SourceShape shape;
  for (const OsmMember& member : relation.members) {
    if (const OsmWay* way = member.is_way ? data_->find_way(member.id, *file_) : nullptr) {
      WayParts parts = data_->parts_of(*way, *file_);
      std::ranges::move(parts.lines, std::back_inserter(shape.lines));
      std::ranges::copy(parts.cut_ends, std::back_inserter(shape.cut_ends));
    }
  }
  return shape;
}

SourceShape OsmShapes::area_of(const OsmRelation& relation, const Tags& tags) const {
  AreaOutline outline;
  bool is_whole = true;
  std::set<OsmId> seen;
  for (const OsmMember& member : relation.members) {
    if (!member.is_way || !seen.insert(member.id).second) {
      continue;
    }
    const OsmWay* way = data_->find_way(member.id, *file_);
    WayParts parts = way == nullptr ? WayParts{.is_whole = false} : data_->parts_of(*way, *file_);
    auto& known_role = member.role == "inner" ? outline.inner : outline.outer;
    std::ranges::move(
        parts.lines,
        std::back_inserter(is_among(member.role, {"inner", "outer"}) ? known_role : outline.unspecified));
    std::ranges::copy(parts.cut_ends, std::back_inserter(outline.cut_ends));
    is_whole = is_whole && parts.is_whole;
  }
  const bool is_water = kind_of_area(tags) == Kind::kWater;
  return assembled(std::move(outline), is_whole,
                   {data_->cuts(), is_water ? data_->dry_land(*file_) : std::span<const Geocentric>()});
}

}  // namespace overland
