#include "planner/schedule/course_segment.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "terrain/geo/plane_geometry.h"

namespace overland {

Box box_of(std::span<const CourseSegment> run) {
  std::vector<Geocentric> ends;
  for (const CourseSegment& segment : run) {
    ends.insert(ends.end(), {segment.from, segment.to});
  }
  return Box::around(ends).with_bulge();
}

// The distance to the other segment is convex along this one, so the part is one interval round the place
// where it is least.
std::optional<Part> part_within(const PlaneSegment& segment, const PlaneSegment& other, double reach_m) {
  constexpr double kPrecisionM = 0.01;
  if (!within(segment, other, reach_m)) {
    return std::nullopt;
  }
  const auto squared_m = [&](double fraction) {
    return squared_distance(other, lerp(segment.from, segment.to, fraction));
  };
  const std::array<double, 5> candidates{crossing(segment, other).value_or(0), 0, 1,
                                         nearest_fraction(segment, other.from),
                                         nearest_fraction(segment, other.to)};
  const double nearest = std::ranges::min(candidates, {}, squared_m);
  const double length_m = distance(segment.from, segment.to);
  const auto edge_towards = [&](double outside) {
    if (squared_m(outside) <= reach_m * reach_m) {
      return outside;
    }
    for (double inside = nearest; std::abs(outside - inside) * length_m > kPrecisionM;) {
      const double middle = (inside + outside) / 2;
      (squared_m(middle) <= reach_m * reach_m ? inside : outside) = middle;
    }
    return outside;
  };
  return Part{edge_towards(0), edge_towards(1)};
}

}  // namespace overland
