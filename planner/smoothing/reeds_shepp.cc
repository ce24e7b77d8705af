#include "planner/smoothing/reeds_shepp.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

// Every such curve begins on a circle beside its first pose and ends on one beside its last. The bends
// between those two arcs decide how far apart the circles' centres are, whatever the arcs' lengths. So each
// kind of middle is solved for that distance. The first arc then swings it into place, and the last makes up
// the heading.
//
// A middle is written for a radius of 1 and a first arc to the left.
using Middle = std::array<Bend, 3>;
constexpr double kLeft = 1;
constexpr double kRight = -1;
constexpr double kQuarter = std::numbers::pi / 2;

// In either gear. A middle that cannot span the distance has a NaN in it.
std::vector<Middle> middles_between_like_circles(double apart) {
  const double beyond_quarter = std::sqrt(apart * apart - 4) - 2;
  return {{{{0, apart}}},
          {{{kRight, 2 * std::asin(apart / 4)}}},
          {{{kRight, kQuarter}, {0, beyond_quarter}}},
          {{{0, beyond_quarter}, {kRight, kQuarter}}}};
}

std::vector<Middle> middles_between_unlike_circles(double apart) {
  const double tangent = std::sqrt(apart * apart - 4);
  const double about_a_cusp = std::acos((2 + apart) / 4);
  const double between_cusps = std::acos((20 - apart * apart) / 16);
  return {{{{0, tangent}}},
          {{{kRight, about_a_cusp}, {kLeft, -about_a_cusp}}},
          {{{kRight, between_cusps}, {kLeft, between_cusps}}},
          {{{kRight, kQuarter}, {0, apart - 2}}},
          {{{0, apart - 2}, {kLeft, kQuarter}}},
          {{{kRight, kQuarter}, {0, tangent - 4}, {kLeft, kQuarter}}}};
}

PlanePoint centre_of(const Pose& pose, double curvature) {
  return pose.at - (1 / curvature) * to_the_right(pose.heading);
}

// `first` and `last` are the curvatures of the arcs at its ends.
Curve curve_with(const Middle& middle, double gear, const Pose& from, const Pose& to, double first,
                 double last) {
  Curve curve;
  Pose pose = from;
  for (std::size_t i = 0; i < middle.size(); ++i) {
    curve.bends[i + 1] = {middle[i].curvature * first, gear * middle[i].length_m / std::abs(first)};
    pose = after(pose, curve.bends[i + 1]);
  }
  const PlanePoint pivot = centre_of(from, first);
  const double swing = turn_between(centre_of(pose, last) - pivot, centre_of(to, last) - pivot);
  curve.bends.front() = {first, swing / first};
  curve.bends.back() = {last, turn_between(rotated(pose.heading, swing), to.heading) / last};
  return curve;
}

}  // namespace

std::vector<Curve> reeds_shepp_curves(const Pose& from, const Pose& to, double radius_m) {
  std::vector<Curve> curves;
  for (const double first : {kLeft / radius_m, kRight / radius_m}) {
    for (const double last : {first, -first}) {
      const double apart = distance(centre_of(from, first), centre_of(to, last)) / radius_m;
      for (const Middle& middle :
           last == first ? middles_between_like_circles(apart) : middles_between_unlike_circles(apart)) {
        if (std::ranges::none_of(middle, [](const Bend& bend) { return std::isnan(bend.length_m); })) {
          curves.push_back(curve_with(middle, 1, from, to, first, last));
          curves.push_back(curve_with(middle, -1, from, to, first, last));
        }
      }
    }
  }
  return curves;
}

}  // namespace overland
