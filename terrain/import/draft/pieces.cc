#include "terrain/import/draft/pieces.h"

#include <cmath>

#include "terrain/import/draft/polygon_splitting.h"

namespace overland {
namespace {

constexpr double kMaxSegmentM = 250;
constexpr std::size_t kMaxAreaVertices = 48;
constexpr std::size_t kMaxLineVertices = 24;
constexpr double kMaxLinePieceM = 500;
constexpr float kUsualDitchWidthM = 3;
constexpr double kMinPieceM = 0.5;
// Off the middle, so that cuts do not run through the vertices of regular shapes.
constexpr double kCutFraction = 0.48731;

// A ditch or dry bed slows whoever crosses it, which only an area can do. So those have a width even if the
// map gives none.
std::optional<float> width_of(const Feature& feature, std::string_view type) {
  if (feature.kind == Kind::kRoad || feature.kind == Kind::kGate || feature.kind == Kind::kRailway) {
    return std::nullopt;
  }
  if (!feature.width_m && is_among(type, {"river.ditch", "river.drain", "landcover.dry_bed"})) {
    return kUsualDitchWidthM;
  }
  return feature.width_m;
}

}  // namespace

Frame frame_among(std::span<const Geocentric> points) {
  return {to_geodetic(Box::around(points).centre()), 0};
}

Ring in_plane(const SurfaceLine& line, const Frame& frame) {
  Ring points;
  points.reserve(line.size());
  for (const Geocentric& point : line) {
    points.push_back(frame.to_plane(point));
  }
  return points;
}

SurfaceLine on_surface(const Ring& line, const Frame& frame) {
  SurfaceLine points;
  points.reserve(line.size());
  for (const PlanePoint& point : line) {
    points.push_back(frame.to_surface(point));
  }
  return points;
}

std::vector<std::vector<SurfaceLine>> on_surface(const Polygons& polygons, const Frame& frame) {
  std::vector<std::vector<SurfaceLine>> placed;
  for (const Rings& rings : polygons) {
    placed.emplace_back();
    for (const Ring& ring : rings) {
      placed.back().push_back(on_surface(ring, frame));
    }
  }
  return placed;
}

SurfaceLine densified(const SurfaceLine& line) {
  SurfaceLine result;
  result.reserve(line.size());
  for (const Geocentric& to : line) {
    const Geocentric from = result.empty() ? to : result.back();
    const int parts = static_cast<int>(std::ceil(distance(from, to) / kMaxSegmentM));
    for (int i = 1; i < parts; ++i) {
      result.push_back(to_surface(to_geodetic(from + (1.0 * i / parts) * (to - from))));
    }
    result.push_back(to);
  }
  return result;
}

bool PieceCutter::add_area(FeatureIndex feature, std::span<const std::vector<SurfaceLine>> polygons,
                           PieceStore& store) const {
  SurfaceLine outer;
  for (const auto& rings : polygons) {
    outer.insert(outer.end(), rings.front().begin(), rings.front().end());
  }
  const Frame frame = frame_among(outer);
  // Near its origin a plane keeps lines straight, and added vertices would only make rings that touch cross.
  const bool is_large = Box::around(outer).radius_m() > 20'000;
  std::vector<Rings> flat;
  for (const auto& rings : polygons) {
    flat.emplace_back();
    for (const SurfaceLine& ring : rings) {
      flat.back().push_back(in_plane(is_large ? densified(ring) : ring, frame));
    }
  }
  flat = areas_.repaired(std::move(flat));
  for (Rings& rings : flat) {
    cut(feature, std::move(rings), frame, store);
  }
  return !flat.empty();
}

void PieceCutter::add_line(FeatureIndex index, const Feature& feature, std::string_view type,
                           const SurfaceLine& line, PieceStore& store) const {
  if (feature.kind == Kind::kRiver && feature.level != Level::kGround) {
    return;
  }
  if (const auto width_m = width_of(feature, type)) {
    const Frame frame = frame_among(line);
    // Round ends close the wedge between two reaches of a river, but would close a gate in a wall too.
    auto polygons = areas_.widened(in_plane(line, frame), *width_m, feature.kind != Kind::kBarrier);
    for (Rings& rings : polygons) {
      cut(index, std::move(rings), frame, store);
    }
    if (!polygons.empty()) {
      return;
    }
  }
  for (std::size_t first = 0; first + 1 < line.size();) {
    std::size_t end = first + 2;
    while (end < line.size() && end - first < kMaxLineVertices &&
           distance(line[first], line[end]) < kMaxLinePieceM) {
      ++end;
    }
    store.start(index, false);
    store.add_run(std::span(line).subspan(first, end - first));
    first = end - 1;
  }
}

void PieceCutter::cut(FeatureIndex feature, Rings rings, const Frame& frame, PieceStore& store) const {
  if (rings.empty()) {
    return;
  }
  PlaneBox box{rings[0][0], rings[0][0]};
  std::size_t vertices = 0;
  for (const Ring& ring : rings) {
    vertices += ring.size();
    for (const PlanePoint& point : ring) {
      box = box.with(point);
    }
  }
  const auto axis = box.max.x - box.min.x > box.max.y - box.min.y ? &PlanePoint::x : &PlanePoint::y;
  const double size_m = box.max.*axis - box.min.*axis;
  if (size_m > longest_m_ &&
      !terrain_->overlaps(Box::around(frame.to_surface(box.centre()), 2 * box.radius_m() + longest_m_))) {
    return;
  }
  if (size_m > longest_m_ || (vertices > kMaxAreaVertices && size_m > kMinPieceM)) {
    for (Rings& half : split_polygon(std::move(rings), axis, box.min.*axis + kCutFraction * size_m)) {
      cut(feature, std::move(half), frame, store);
    }
    return;
  }
  store.start(feature, true);
  for (const Ring& ring : rings) {
    store.add_run(on_surface(ring, frame));
  }
}

}  // namespace overland
