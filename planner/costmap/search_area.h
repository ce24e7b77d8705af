#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "terrain/geo/frame.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {

// The part of a plane that a route may use: a rectangle about the line from the origin to a goal, within the
// plane's reach. It is convex, so a straight segment between two of its points stays inside.
struct SearchArea {
  static constexpr double kUnbounded = std::numeric_limits<double>::infinity();

  PlanePoint axis{0, 1};  // Of unit length.
  double half_width_m = kUnbounded;
  double least_along_m = -kUnbounded;
  double most_along_m = kUnbounded;

  // Unset sizes are unbounded.
  static SearchArea about(PlanePoint goal, std::optional<double> width_m,
                          std::optional<double> extra_length_m) {
    const double beyond_m = extra_length_m.value_or(kUnbounded) / 2;
    return {length(goal) > 0 ? unit(goal) : PlanePoint{0, 1}, width_m.value_or(kUnbounded) / 2, -beyond_m,
            length(goal) + beyond_m};
  }

  bool contains(PlanePoint point) const {
    // Nodes that lie on the edge belong, whichever way rounding falls.
    constexpr double kEdgeM = 1e-3;
    const double along_m = dot(point, axis);
    return std::abs(cross(axis, point)) <= half_width_m + kEdgeM && along_m >= least_along_m - kEdgeM &&
           along_m <= most_along_m + kEdgeM && dot(point, point) <= kFrameReachM * kFrameReachM;
  }

  bool contains(const PlaneBox& box) const {
    return contains(box.min) && contains(box.max) && contains(PlanePoint{box.min.x, box.max.y}) &&
           contains(PlanePoint{box.max.x, box.min.y});
  }
};

}  // namespace overland
