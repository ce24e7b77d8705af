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
  double curvature = 0;  // Positive where the wheels are turned to the left.
  double length_m = 0;   // Negative in reverse.
};

// Up to five bends, one after another.
struct Curve {
  std::array<Bend, 5> bends;

  double length_m() const;
  double turning() const;  // In radians, left and right alike.
};

// A length that stands for the time that bends take: reverse counts double, and each change of gear adds to
// it.
double effort_m(std::span<const Bend> bends);

// The forward curves between two poses among which L. E. Dubins showed the shortest to be.
std::vector<Curve> dubins_curves(const Pose& from, const Pose& to, double radius_m);

Pose after(const Pose& pose, const Bend& bend);

// The curvature of the arc that a segment is a chord of. Zero for a straight between two arcs.
inline float curvature_between(const Waypoint& from, const Waypoint& to) {
  constexpr double kLongestChordRad = 0.3;
  return from.curvature == to.curvature &&
                 distance(from.at, to.at) * std::abs(from.curvature) < kLongestChordRad
             ? from.curvature
             : 0;
}

// Appends the chords of bends that start at the route's last point, with a heading. Returns where they end.
// Each change of gear is marked as a tight turn.
Pose draw(Route& route, PlanePoint heading, std::span<const Bend> bends);

inline PlanePoint rotated(PlanePoint a, double angle) {
  return std::cos(angle) * a - std::sin(angle) * to_the_right(a);
}

}  // namespace overland
