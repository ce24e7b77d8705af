#pragma once

#include <array>
#include <span>
#include <vector>

#include "planner/costmap/route.h"

namespace overland {

struct Pose {
  PlanePoint at;
  PlanePoint heading;  // Of unit length.
};

// An arc, or with no curvature a straight line.
struct Bend {
  double curvature = 0;  // Positive to the left.
  double length_m = 0;
};

// One of the curves between two poses among which L. E. Dubins showed the shortest to be.
struct DubinsCurve {
  std::array<Bend, 3> bends;

  double length_m() const { return bends[0].length_m + bends[1].length_m + bends[2].length_m; }
  double turning() const;  // In radians, left and right alike.
};

std::vector<DubinsCurve> dubins_curves(const Pose& from, const Pose& to, double radius_m);

Pose after(const Pose& pose, const Bend& bend);

// Appends the chords of bends that start at the route's last point, with a heading. Returns where they end.
Pose draw(Route& route, PlanePoint heading, std::span<const Bend> bends);

inline PlanePoint rotated(PlanePoint a, double angle) {
  return std::cos(angle) * a - std::sin(angle) * to_the_right(a);
}

}  // namespace overland
