#pragma once

#include <algorithm>
#include <cmath>

namespace overland {

// Metres in the plane of a Frame. Also a displacement there.
struct PlanePoint {
  double x = 0;
  double y = 0;

  friend bool operator==(const PlanePoint&, const PlanePoint&) = default;
};

inline PlanePoint operator+(PlanePoint a, PlanePoint b) { return {a.x + b.x, a.y + b.y}; }
inline PlanePoint operator-(PlanePoint a, PlanePoint b) { return {a.x - b.x, a.y - b.y}; }
inline PlanePoint operator*(double k, PlanePoint a) { return {k * a.x, k * a.y}; }
inline double dot(PlanePoint a, PlanePoint b) { return a.x * b.x + a.y * b.y; }
inline double cross(PlanePoint a, PlanePoint b) { return a.x * b.y - a.y * b.x; }
inline double length(PlanePoint a) { return std::sqrt(dot(a, a)); }
inline double distance(PlanePoint a, PlanePoint b) { return length(a - b); }
inline PlanePoint lerp(PlanePoint a, PlanePoint b, double t) { return a + t * (b - a); }

struct PlaneSegment {
  PlanePoint from;
  PlanePoint to;
};

// The sides of a raster's cell on the ground.
struct CellSize {
  double short_m = 0;
  double long_m = 0;
};

struct PlaneBox {
  PlanePoint min;
  PlanePoint max;

  static PlaneBox around(PlanePoint a, PlanePoint b) {
    return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
  }
  PlaneBox grown(double margin_m) const {
    return {{min.x - margin_m, min.y - margin_m}, {max.x + margin_m, max.y + margin_m}};
  }
  PlaneBox with(PlanePoint p) const {
    return {{std::min(min.x, p.x), std::min(min.y, p.y)}, {std::max(max.x, p.x), std::max(max.y, p.y)}};
  }
  bool contains(PlanePoint p) const { return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y; }
  bool overlaps(const PlaneBox& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
  }
  PlanePoint centre() const { return lerp(min, max, 0.5); }
  double radius_m() const { return distance(min, max) / 2; }
};

}  // namespace overland
