#include "tests/support/shapes.h"

#include <algorithm>
#include <cmath>

#include "terrain/geo/coordinates.h"

namespace overland::test {

Line rectangle(PlanePoint min, PlanePoint max) { return {min, {max.x, min.y}, max, {min.x, max.y}}; }

Line circle(PlanePoint centre, double radius_m, int sides) {
  Line ring;
  for (int i = 0; i < sides; ++i) {
    ring.push_back(centre + towards(360.0 * i / sides, radius_m));
  }
  return ring;
}

PlanePoint towards(double bearing_deg, double distance_m) {
  return distance_m *
         PlanePoint{std::sin(bearing_deg * kRadiansPerDegree), std::cos(bearing_deg * kRadiansPerDegree)};
}

Line points_along(PlaneSegment segment, double step_m) {
  const int steps = 1 + static_cast<int>(distance(segment.from, segment.to) / step_m);
  Line points;
  for (int i = 0; i <= steps; ++i) {
    points.push_back(lerp(segment.from, segment.to, static_cast<double>(i) / steps));
  }
  return points;
}

double gap_m(PlanePoint point, PlaneSegment segment) {
  const PlanePoint run = segment.to - segment.from;
  const double share = dot(run, run) > 0 ? dot(point - segment.from, run) / dot(run, run) : 0;
  return distance(point, segment.from + std::clamp(share, 0.0, 1.0) * run);
}

double gap_m(PlaneSegment a, PlaneSegment b) {
  const auto straddles = [](PlaneSegment s, PlaneSegment line) {
    return cross(line.to - line.from, s.from - line.from) * cross(line.to - line.from, s.to - line.from) < 0;
  };
  if (straddles(a, b) && straddles(b, a)) {
    return 0;
  }
  return std::min({gap_m(a.from, b), gap_m(a.to, b), gap_m(b.from, a), gap_m(b.to, a)});
}

std::optional<double> Shape::number(const std::string& tag) const {
  return has(tag) ? std::optional(std::stod(tags.at(tag))) : std::nullopt;
}

std::vector<PlaneSegment> Shape::edges() const {
  std::vector<PlaneSegment> all;
  for (const Line& run : runs) {
    for (std::size_t i = 0; i + (is_area || run.size() == 1 ? 0 : 1) < run.size(); ++i) {
      all.push_back({run[i], run[(i + 1) % run.size()]});
    }
  }
  return all;
}

bool Shape::contains(PlanePoint point) const {
  const auto passes_right = [point](PlaneSegment edge) {
    return (edge.from.y > point.y) != (edge.to.y > point.y) &&
           lerp(edge.from, edge.to, (point.y - edge.from.y) / (edge.to.y - edge.from.y)).x > point.x;
  };
  return is_area && std::ranges::count_if(edges(), passes_right) % 2 == 1;
}

double Shape::gap_to_outline_m(PlaneSegment segment) const {
  double least_m = HUGE_VAL;
  for (const PlaneSegment& edge : edges()) {
    least_m = std::min(least_m, test::gap_m(edge, segment));
  }
  return least_m;
}

double Shape::gap_m(PlaneSegment segment) const {
  return contains(segment.from) ? 0 : gap_to_outline_m(segment);
}

}  // namespace overland::test
