#include "terrain/import/areas/bounds.h"

#include <algorithm>
#include <cmath>

#include "terrain/elevation/grid_file.h"
#include "terrain/geo/plane_geometry.h"
#include "terrain/import/draft/pieces.h"

namespace overland {
namespace {

constexpr double kMetresPerDegree = 111'000;
constexpr double kOutlineStepDeg = 0.05;
constexpr double kLargestBoundsDeg = 30;
constexpr double kMarginM = 100;

Extent extent_from(double south_deg, double north_deg, double west_deg, double width_deg) {
  const bool goes_round = width_deg >= 360;
  return {std::max(-90.0, south_deg), goes_round ? -180 : std::remainder(west_deg, 360),
          std::min(90.0, north_deg), goes_round ? 180 : std::remainder(west_deg + width_deg, 360)};
}

}  // namespace

Extent extent_of(std::span<const Geocentric> points) {
  const Geodetic first = to_geodetic(points.front());
  PlaneBox box{{0, first.latitude_deg}, {0, first.latitude_deg}};
  for (const Geocentric& point : points) {
    const Geodetic place = to_geodetic(point);
    box = box.with({std::remainder(place.longitude_deg - first.longitude_deg, 360), place.latitude_deg});
  }
  return extent_from(box.min.y, box.max.y, first.longitude_deg + box.min.x, box.max.x - box.min.x);
}

Extent grown(const Extent& extent, double margin_m) {
  const double north_deg = margin_m / kMetresPerDegree;
  const double farthest_deg = std::min(89.9, std::max(-extent.south_deg, extent.north_deg));
  const double east_deg = north_deg / std::cos(farthest_deg * kRadiansPerDegree);
  return extent_from(extent.south_deg - north_deg, extent.north_deg + north_deg, extent.west_deg - east_deg,
                     extent.width_deg() + 2 * east_deg);
}

std::optional<Extent> overlap_of(const Extent& a, const Extent& b) {
  const double south_deg = std::max(a.south_deg, b.south_deg);
  const double north_deg = std::min(a.north_deg, b.north_deg);
  std::optional<Extent> largest;
  for (const double shift_deg : {0, -360, 360}) {
    const double west_deg = std::max(a.west_deg, b.west_deg + shift_deg);
    const double width_deg =
        std::min(a.west_deg + a.width_deg(), b.west_deg + shift_deg + b.width_deg()) - west_deg;
    if (south_deg < north_deg && width_deg > (largest ? largest->width_deg() : 0)) {
      largest = extent_from(south_deg, north_deg, west_deg, width_deg);
    }
  }
  return largest;
}

std::array<Extent, 2> halves_of(const Extent& extent) {
  std::array halves{extent, extent};
  if (extent.width_deg() > extent.north_deg - extent.south_deg) {
    halves[0].east_deg = halves[1].west_deg = std::remainder(extent.west_deg + extent.width_deg() / 2, 360);
  } else {
    halves[0].north_deg = halves[1].south_deg = (extent.south_deg + extent.north_deg) / 2;
  }
  return halves;
}

SurfaceLine outline_of(const Extent& extent) {
  const double east_deg = extent.west_deg + extent.width_deg();
  const std::array<PlanePoint, 4> corners{{{extent.west_deg, extent.south_deg},
                                           {east_deg, extent.south_deg},
                                           {east_deg, extent.north_deg},
                                           {extent.west_deg, extent.north_deg}}};
  SurfaceLine outline;
  for (std::size_t side = 0; side < corners.size(); ++side) {
    const PlanePoint next = corners[(side + 1) % corners.size()];
    const int steps = 1 + static_cast<int>(distance(corners[side], next) / kOutlineStepDeg);
    for (int step = 0; step < steps; ++step) {
      const PlanePoint place = lerp(corners[side], next, 1.0 * step / steps);
      outline.push_back(to_surface({.latitude_deg = place.y, .longitude_deg = place.x}));
    }
  }
  outline.push_back(outline.front());
  return outline;
}

CutLine::CutLine(const Extent& bounds, const Frame& frame)
    : ring_(in_plane(outline_of(bounds), frame)),
      ring_with_margin_(in_plane(outline_of(grown(bounds, kMarginM)), frame)) {}

std::optional<Extent> CutLine::bounds_near(std::span<const Extent> boxes, const Extent& place) {
  const Extent around = grown(place, kMarginM);
  std::vector<Extent> near;
  std::ranges::copy_if(boxes, std::back_inserter(near),
                       [&](const Extent& box) { return overlap_of(box, around).has_value(); });
  if (near.empty()) {
    return std::nullopt;
  }
  const Extent joint = joint_extent(near);
  const bool fits_a_plane =
      std::max(joint.width_deg(), joint.north_deg - joint.south_deg) < kLargestBoundsDeg;
  return fits_a_plane ? std::optional(joint) : std::nullopt;
}

PlaneSegment CutLine::nearest_edge(PlanePoint point) const {
  PlaneSegment nearest{ring_[0], ring_[1]};
  for (std::size_t i = 2; i < ring_.size(); ++i) {
    if (squared_distance({ring_[i - 1], ring_[i]}, point) < squared_distance(nearest, point)) {
      nearest = {ring_[i - 1], ring_[i]};
    }
  }
  return nearest;
}

double CutLine::depth_m(PlanePoint point) const {
  return std::sqrt(squared_distance(nearest_edge(point), point)) * (is_inside(point, ring_) ? 1 : -1);
}

PlanePoint CutLine::outward(PlanePoint point) const {
  const PlaneSegment edge = nearest_edge(point);
  if (depth_m(point) < -1) {
    return unit(point - lerp(edge.from, edge.to, nearest_fraction(edge, point)));
  }
  return unit(to_the_right(edge.to - edge.from));
}

bool is_inside(PlanePoint point, const Ring& ring) {
  bool inside = false;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const PlanePoint a = ring[i - 1] - point;
    const PlanePoint b = ring[i] - point;
    inside ^= (a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0);
  }
  return inside;
}

bool is_inside(PlanePoint point, const Polygons& polygons) {
  return std::ranges::any_of(polygons, [&](const Rings& rings) {
    return std::ranges::count_if(rings, [&](const Ring& ring) { return is_inside(point, ring); }) % 2 == 1;
  });
}

}  // namespace overland
