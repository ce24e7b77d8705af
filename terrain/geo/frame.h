#pragma once

#include "terrain/geo/coordinates.h"
#include "terrain/geo/plane.h"

namespace overland {

// How far from its origin one plane serves. Lengths there read 0.3% short.
constexpr double kFrameReachM = 500'000;

// A plane tangent to the ellipsoid. Its y axis points along a bearing and its x axis to the right of that.
// Points move to and from it along the plane's normal, so longitude 180 and the poles are ordinary places.
class Frame {
 public:
  Frame(Geodetic origin, double bearing_deg);

  // `surface` is a point of the ellipsoid (height zero) on the origin's side of the Earth.
  PlanePoint to_plane(Geocentric surface) const {
    const Geocentric offset = surface - origin_;
    return {dot(offset, x_axis_), dot(offset, y_axis_)};
  }

  // The point of the ellipsoid under `point`, which is within a few thousand kilometres of the origin.
  Geocentric to_surface(PlanePoint point) const;

  // Degrees clockwise from true north at `point`, in [0, 360), of a direction in the plane; and the reverse.
  double heading_deg(PlanePoint point, PlanePoint direction) const;
  PlanePoint direction(PlanePoint point, double heading_deg) const;

  double bearing_deg() const { return bearing_deg_; }
  Geocentric origin() const { return origin_; }
  Geocentric x_axis() const { return x_axis_; }
  Geocentric y_axis() const { return y_axis_; }

 private:
  double bearing_deg_;
  Geocentric origin_;
  Geocentric x_axis_;
  Geocentric y_axis_;
  Geocentric up_;
};

// Degrees clockwise from north at `from`. Zero when the two coincide.
double bearing_deg(Geodetic from, Geodetic to);

}  // namespace overland
