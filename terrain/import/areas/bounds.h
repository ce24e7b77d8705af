#pragma once

#include <array>
#include <optional>
#include <span>

#include "terrain/geo/extent.h"
#include "terrain/geo/frame.h"
#include "terrain/gis/areas.h"
#include "terrain/gis/vector_file.h"

namespace overland {

// Boxes of latitude and longitude, any of which may cross longitude 180.

// Of points that span less than half the Earth. There must be at least one.
Extent extent_of(std::span<const Geocentric> points);
Extent grown(const Extent& extent, double margin_m);
// If they overlap at both ends, the larger part.
std::optional<Extent> overlap_of(const Extent& a, const Extent& b);
// Split across its longer side, in degrees.
std::array<Extent, 2> halves_of(const Extent& extent);
// Anticlockwise, with enough vertices to follow the parallels.
SurfaceLine outline_of(const Extent& extent);

// A line that ends this near the edge of an extract may have been cut there, even if it lacks no node: some
// tools drop a cut way's references to its missing nodes.
constexpr double kNearCutM = 150;

// The edge along which an extract was cut, in a plane.
class CutLine {
 public:
  CutLine(const Extent& bounds, const Frame& frame);

  // Around those of the boxes that come near a place. Empty if none does, or if they are too large to cut
  // anything, as the whole planet's are.
  static std::optional<Extent> bounds_near(std::span<const Extent> boxes, const Extent& place);

  const Ring& ring() const { return ring_; }
  // A little larger, so that what is clipped to it leaves no strip beside the unmapped ground.
  const Ring& ring_with_margin() const { return ring_with_margin_; }
  // How far inside a point is. Negative outside.
  double depth_m(PlanePoint point) const;
  // The unit direction in which depth_m() falls.
  PlanePoint outward(PlanePoint point) const;

 private:
  PlaneSegment nearest_edge(PlanePoint point) const;

  Ring ring_;
  Ring ring_with_margin_;
};

// By the even-odd rule.
bool is_inside(PlanePoint point, const Ring& ring);
bool is_inside(PlanePoint point, const Polygons& polygons);

}  // namespace overland
