#include "planner/smoothing/curves.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "planner/smoothing/turn_meter.h"

namespace overland {
namespace {

PlanePoint to_the_left(PlanePoint a) { return -1 * to_the_right(a); }

// `side` is 1 for the left and -1 for the right.
Bend arc(PlanePoint from, PlanePoint to, double side, double radius_m) {
  // Floats place the end of an arc to a hundredth of a millimetre, and their arc tangent takes half the time.
  const double angle =
      side * std::atan2(static_cast<float>(cross(from, to)), static_cast<float>(dot(from, to)));
  return {side / radius_m, radius_m * (angle < -1e-6 ? angle + 2 * std::numbers::pi : std::max(angle, 0.0))};
}

}  // namespace

double Curve::length_m() const {
  return std::transform_reduce(bends.begin(), bends.end(), 0.0, std::plus(),
                               [](const Bend& bend) { return std::abs(bend.length_m); });
}

double Curve::turning() const {
  return std::transform_reduce(bends.begin(), bends.end(), 0.0, std::plus(),
                               [](const Bend& bend) { return std::abs(bend.curvature * bend.length_m); });
}

double effort_m(std::span<const Bend> bends) {
  constexpr double kGearChangeM = 10;
  double total_m = 0;
  double before_m = 0;
  for (const Bend& bend : bends) {
    if (std::abs(bend.length_m) >= kTouchM) {
      total_m +=
          std::max(bend.length_m, -2 * bend.length_m) + (before_m * bend.length_m < 0 ? kGearChangeM : 0);
      before_m = bend.length_m;
    }
  }
  return total_m;
}

std::vector<Curve> dubins_curves(const Pose& from, const Pose& to, double radius_m) {
  std::vector<Curve> curves;
  curves.reserve(8);
  for (const double first : {1, -1}) {
    for (const double last : {1, -1}) {
      const PlanePoint first_centre = from.at + first * radius_m * to_the_left(from.heading);
      const PlanePoint last_centre = to.at + last * radius_m * to_the_left(to.heading);
      const PlanePoint apart = last_centre - first_centre;
      const double squared_apart = dot(apart, apart);
      const double sideways_m = (last - first) * radius_m;
      if (squared_apart >= sideways_m * sideways_m) {
        const double straight_m = std::sqrt(squared_apart - sideways_m * sideways_m);
        const PlanePoint tangent =
            squared_apart < 1e-12 ? from.heading : unit(straight_m * apart - sideways_m * to_the_left(apart));
        curves.push_back({{arc(from.heading, tangent, first, radius_m), Bend{0, straight_m},
                           arc(tangent, to.heading, last, radius_m)}});
      }
      if (first == last && squared_apart > 1e-12 && squared_apart < 16 * radius_m * radius_m) {
        for (const double side : {1, -1}) {
          const PlanePoint centre =
              lerp(first_centre, last_centre, 0.5) +
              side * std::sqrt(4 * radius_m * radius_m - squared_apart / 4) * to_the_left(unit(apart));
          const PlanePoint in = first * to_the_left(centre - first_centre);
          const PlanePoint out = first * to_the_left(centre - last_centre);
          curves.push_back({{arc(from.heading, in, first, radius_m), arc(in, out, -first, radius_m),
                             arc(out, to.heading, first, radius_m)}});
        }
      }
    }
  }

  return curves;
}

Pose after(const Pose& pose, const Bend& bend) {
  if (bend.curvature == 0) {
    return {pose.at + bend.length_m * pose.heading, pose.heading};
  }
  const PlanePoint heading = rotated(pose.heading, bend.curvature * bend.length_m);
  return {pose.at + (1 / bend.curvature) * to_the_right(heading - pose.heading), heading};
}

Pose draw(Route& route, PlanePoint heading, std::span<const Bend> bends) {
  Pose pose{route.back().at, heading};
  const std::size_t first = route.size();
  for (const Bend& bend : bends) {
    const int chords = 1 + static_cast<int>(std::abs(bend.curvature * bend.length_m) / kArcStep);
    const auto curvature = static_cast<float>(bend.curvature);
    const bool reversing = bend.length_m < 0;
    if (std::abs(bend.length_m) > kTouchM) {
      Waypoint& start = route.back();
      start.curvature = bend.curvature != 0 ? curvature : start.curvature;
      start.tight_turn = start.tight_turn || (route.size() > first && start.reversing != reversing);
      start.reversing = reversing;
    }
    for (int chord = 1; chord <= chords && bend.length_m != 0; ++chord) {
      pose = after(pose, {bend.curvature, bend.length_m / chords});
      if (distance(pose.at, route.back().at) >= kTouchM) {
        route.push_back({.at = pose.at,
                         .reversing = route.back().reversing,
                         .control_point = chord == (chords + 1) / 2 && bend.curvature != 0,
                         .curvature = curvature});
      }
    }
  }
  return pose;
}

}  // namespace overland
