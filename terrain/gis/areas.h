#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "terrain/geo/plane.h"

struct GEOSContextHandle_HS;

namespace overland {

// A ring repeats its first point at its end.
using Ring = std::vector<PlanePoint>;
// An outer ring, then its holes.
using Rings = std::vector<Ring>;
using Polygons = std::vector<Rings>;

// Positive if the ring runs anticlockwise. An open one is taken to be closed by a straight line.
double signed_area(const Ring& ring);

enum class SetOperation : std::uint8_t { kUnion, kIntersection, kDifference, kSymmetricDifference };

// Makes valid polygons that do not overlap. Serves one thread at a time.
class AreaMaker {
 public:
  AreaMaker();

  // Overlapping parts are united, crossed rings untangled, and parts with no area dropped.
  std::vector<Rings> repaired(std::vector<Rings> polygons) const;

  // The ground within half a width of a line.
  std::vector<Rings> widened(std::span<const PlanePoint> line, double width_m, bool round_ends) const;

  // Both must be valid, as repaired() leaves them.
  Polygons combined(const Polygons& a, SetOperation operation, const Polygons& b) const;

  // The regions into which lines divide the plane. Their rings keep the lines' own vertices exactly.
  Polygons faces(std::span<const Ring> lines) const;

 private:
  std::shared_ptr<GEOSContextHandle_HS> context_;
};

}  // namespace overland
