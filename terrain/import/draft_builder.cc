#include "terrain/import/draft_builder.h"

#include <algorithm>

#include "base/text.h"
#include "terrain/import/areas/bounds.h"
#include "terrain/import/network/chords.h"
#include "terrain/import/network/measured_line.h"
#include "terrain/import/schemas/feature_tags.h"

namespace overland {
namespace {

// How far a bridge that is a feature of its own may be drawn from its road.
constexpr double kCrossingReachM = 5;

// A road round a square, or a fence round a field, is the outline of its polygon. A barrier with no OSM tag
// is an area, as a minefield in a layer of barriers is.
bool is_outline(Kind kind, const KeptRecord& kept) {
  const Tags& tags = kept.record.tags;
  const bool is_also_an_area = kept.meaning.types.size() > 1;
  if (kind == Kind::kBarrier) {
    const bool has_osm_tag = kept.record.is_osm || tags.is_set("barrier") || tags.is("natural", {"cliff"});
    return is_also_an_area || (has_osm_tag && (!tags.is_set("area") || tags.is("barrier", {"fence"})));
  }
  return kind == Kind::kRoad || kind == Kind::kGate ||
         (kind == Kind::kRiver && is_also_an_area && !tags.is("natural", {"water"}));
}

std::vector<SurfaceLine> lines_of(const SourceShape& shape, bool with_outlines) {
  std::vector<SurfaceLine> lines = shape.lines;
  if (with_outlines && !shape.known_outline.empty()) {
    lines = shape.known_outline;
  } else if (with_outlines) {
    for (const auto& rings : shape.polygons) {
      lines.insert(lines.end(), rings.begin(), rings.end());
    }
  }
  for (SurfaceLine& line : lines) {
    line.erase(std::unique(line.begin(), line.end()), line.end());
  }
  std::erase_if(lines, [](const SurfaceLine& line) { return line.size() < 2; });
  return lines;
}

double length_of(std::span<const SurfaceLine> lines) {
  double length_m = 0;
  for (const SurfaceLine& line : lines) {
    length_m += MeasuredLine(line).length_m();
  }
  return length_m;
}

// Between the two vertices that are farthest apart, or nearly so.
SurfaceLine long_axis_of(const SurfaceLine& ring) {
  const auto farthest_from = [&](Geocentric point) {
    return std::ranges::max(ring, {}, [&](Geocentric other) { return distance(point, other); });
  };
  const Geocentric end = farthest_from(ring.front());
  return {end, farthest_from(end)};
}

}  // namespace

Box box_of(const SourceShape& shape) {
  std::vector<Geocentric> corners = shape.points;
  const auto add = [&](const SurfaceLine& line) {
    const Box box = Box::around(line);
    if (!line.empty()) {
      corners.insert(corners.end(), {box.min, box.max});
    }
  };
  std::ranges::for_each(shape.lines, add);
  std::ranges::for_each(shape.known_outline, add);
  for (const auto& rings : shape.polygons) {
    std::ranges::for_each(rings, add);
  }
  return Box::around(corners);
}

bool DraftBuilder::is_coastline(const Record& record, const Meaning& meaning) {
  return record.tags.is("natural", {"coastline"}) &&
         std::ranges::any_of(meaning.types,
                             [](const std::string& type) { return kind_of(type) == Kind::kWater; });
}

void DraftBuilder::add(const KeptRecord& kept) {
  if (kept.record.dimension == 0) {
    return leave_out(kept, "a point, which has no extent");
  }
  if (box_of(kept.shape).radius_m() > kMaxFeatureRadiusM) {
    return leave_out(kept, "over 4,000 km across; clip it");
  }
  if (!kept.shape.repair.empty()) {
    ++draft_->repairs[{kept.file, std::string(kept.shape.repair)}];
  }
  std::ranges::copy(kept.shape.cut_ends, std::back_inserter(draft_->true_dead_ends));
  for (const std::string& type : kept.meaning.types) {
    if (kept.meaning.modifies) {
      add_crossing(kept, type);
    } else if (kind_of(type) == Kind::kWater && is_coastline(kept.record, kept.meaning)) {
      add_coastline(kept, type);
    } else {
      add_feature(kept, type);
    }
  }
}

void DraftBuilder::add_points(const KeptRecord& kept, LineModifier modifier) {
  modifier.feature.id = kept.id;
  modifier.file = kept.file;
  if (kept.meaning.modifies) {
    modifier.feature.kind = kind_of(kept.meaning.types.front());
    modifier.reach_m = kCrossingReachM;
  }
  for (const Geocentric& point : kept.shape.points) {
    modifier.shape = {point};
    draft_->modifiers.push_back(modifier);
  }
}

void DraftBuilder::add_feature(const KeptRecord& kept, const std::string& type) {
  const Kind kind = kind_of(type);
  if (kind == Kind::kBarrier && kept.record.dimension == 1 && gate_width_m(kept.record) &&
      !kept.record.tags.is_set("locked")) {
    return leave_out(kept, "a gate drawn as a line, left as a gap");
  }
  const bool outline = is_outline(kind, kept);
  std::vector<SurfaceLine> lines = lines_of(kept.shape, outline);
  Feature feature =
      feature_of(type, kept.record.tags, kept.record.tags.has("duration") ? length_of(lines) : 0);
  feature.id = kept.id;
  const auto index = static_cast<FeatureIndex>(draft_->features.size());
  const bool is_off_ground = kind == Kind::kRiver && feature.level != Level::kGround;
  const bool has_area = !outline && !kept.shape.polygons.empty() &&
                        (is_off_ground || cutter_.add_area(index, kept.shape.polygons, draft_->pieces));
  if (!has_area && lines.empty()) {
    return leave_out(kept, "a shape with no length or area");
  }
  const auto layer =
      static_cast<int>(std::clamp(parse_number(kept.record.tags.text("layer")).value_or(0), -9.0, 9.0));
  for (SurfaceLine& line : lines) {
    draft_->lines.push_back({index, layer, std::move(line)});
  }
  draft_->add(std::move(feature), type);
}

void DraftBuilder::add_crossing(const KeptRecord& kept, const std::string& type) {
  LineModifier crossing{.reach_m = kCrossingReachM,
                        .feature = feature_of(type, kept.record.tags, 0),
                        .own_type = type,
                        .file = kept.file};
  crossing.feature.id = kept.id;
  for (const SurfaceLine& line : lines_of(kept.shape, false)) {
    crossing.shape = densified(line);
    draft_->modifiers.push_back(crossing);
  }
  // A wide bridge is drawn as an area. It carries the roads that run the length of it.
  crossing.own_type.clear();
  for (const auto& rings : kept.shape.polygons) {
    crossing.shape = long_axis_of(rings.front());
    if (crossing.shape[0] == crossing.shape[1]) {
      continue;
    }
    for (const Geocentric& corner : rings.front()) {
      crossing.reach_m =
          std::max(crossing.reach_m, distance_to_segment(crossing.shape[0], crossing.shape[1], corner));
    }
    draft_->modifiers.push_back(crossing);
  }
}

void DraftBuilder::add_coastline(const KeptRecord& kept, const std::string& type) {
  sea_type_ = type;
  coastline_file_ = kept.file;
  std::ranges::copy(kept.shape.lines, std::back_inserter(coastline_.lines));
  std::ranges::copy(kept.shape.cut_ends, std::back_inserter(coastline_.cut_ends));
  // A converter makes a polygon of an island, and may reverse its ring.
  for (const auto& rings : kept.shape.polygons) {
    SurfaceLine& shore = coastline_.lines.emplace_back(rings.front());
    if (signed_area(in_plane(shore, frame_among(shore))) < 0) {
      std::ranges::reverse(shore);
    }
  }
}

void DraftBuilder::add_sea(std::span<const Extent> bounds, const Mosaic& elevation) {
  const auto feature = static_cast<FeatureIndex>(draft_->features.size());
  bool has_area = false;
  for (const Sea& sea : make_sea(coastline_, bounds, loading_->report.extent, elevation)) {
    if (sea.loose_ends > 0) {
      draft_->repairs[{coastline_file_,
                       "an end of the coastline, joined to the next or continued off the terrain"}] +=
          sea.loose_ends;
    }
    has_area |= !sea.polygons.empty() && cutter_.add_area(feature, sea.polygons, draft_->pieces);
  }
  if (has_area) {
    draft_->add({.kind = Kind::kWater, .id = kSeaId, .name = "the sea"}, sea_type_);
  }
}

}  // namespace overland
