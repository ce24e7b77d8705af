#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/control.h"
#include "planner/model/overlay.h"
#include "terrain/elevation_sampler.h"
#include "terrain/geo/frame.h"
#include "terrain/world.h"

namespace overland {

// What can be seen from one viewpoint. It holds the skyline along each of some rays, as it stands at each of
// some distances. A target is tested at its own place and height, so one view serves every mover, and is true
// to much less than a cell of the elevation. Immutable and thread-safe, and it may outlive its world.
//
// Ground, woods and buildings hide what lies behind them. A void hides nothing.
class View {
 public:
  // Throws Interrupted, or Failure if the viewpoint has no height or a file cannot be read.
  View(const World& world, const Viewpoint& viewpoint, const Control& control = {});

  const Viewpoint& viewpoint() const { return viewpoint_; }
  static std::size_t memory_bytes(const Viewpoint& viewpoint);

  // Whether a point is in view. It lies `height_m` above `surface`, which is on the ellipsoid. False for NaN.
  bool sees(Geocentric surface, double height_m) const {
    const Geocentric offset = surface - viewpoint_.surface;
    if (dot(offset, offset) > viewpoint_.range_m * viewpoint_.range_m) {
      return false;
    }
    const PlanePoint at = frame_.to_plane(surface);
    const double distance_m = length(at);
    const int ring = std::min(static_cast<int>(distance_m * rings_per_m_), rings_ - 1);
    if (ring == 0) {
      return !std::isnan(height_m);
    }
    const double ray = quarter_turns_to(at) * rays_ / 4;
    const int before = std::min(static_cast<int>(ray), rays_ - 1);
    const float* const skyline = &skylines_[index_of(ring) + before];
    return above_eye_m(height_m, distance_m) >=
           distance_m * (skyline[0] + (ray - before) * (skyline[1] - skyline[0]));
  }

 private:
  // Rises from 0 to 4 as a direction turns once anticlockwise from the x axis, and needs no trigonometry.
  static double quarter_turns_to(PlanePoint at) {
    const double east = at.x / (std::abs(at.x) + std::abs(at.y));
    return at.y >= 0 ? 1 - east : 3 + east;
  }

  // The Earth curves away, and the air bends light a seventh of the way after it.
  double above_eye_m(double height_m, double distance_m) const {
    constexpr double kDropPerSquareM = 0.85714 / (2 * 6'378'137.0);
    return height_m - kDropPerSquareM * distance_m * distance_m - eye_m_;
  }

  std::size_t index_of(int ring) const { return static_cast<std::size_t>(ring) * (rays_ + 1); }
  void trace(const World& world, ElevationSampler& elevation, const Control& control);

  Viewpoint viewpoint_;
  Frame frame_;
  int rings_;
  int rays_;
  double rings_per_m_;
  double eye_m_ = 0;  // Above the ellipsoid.
  // By ring and then by ray, with the first ray again at the end: the steepest rise over run from the eye to
  // anything that is no further off than the ring.
  std::vector<float> skylines_;
};

}  // namespace overland
