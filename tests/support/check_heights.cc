#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/support/walk.h"

namespace overland::test {
namespace {

bool is_span(const Shape& shape) {
  return shape.kind() == "road" && (shape.has("bridge") || shape.has("tunnel"));
}

// Where bridges and tunnels stop, or meet a road on the ground.
Line span_ends(const std::vector<Shape>& shapes) {
  Line ends;
  for (const Shape& span : shapes) {
    for (const PlanePoint vertex : is_span(span) ? span.runs[0] : Line()) {
      int span_edges = 0;
      int ground_edges = 0;
      for (const Shape& road : shapes) {
        for (const PlaneSegment& edge : road.kind() == "road" ? road.edges() : std::vector<PlaneSegment>()) {
          if (std::min(distance(edge.from, vertex), distance(edge.to, vertex)) < 0.01) {
            ++(is_span(road) ? span_edges : ground_edges);
          }
        }
      }
      if (span_edges == 1 || ground_edges > 0) {
        ends.push_back(vertex);
      }
    }
  }
  return ends;
}

// The heights of the two ends nearest to either end of a run over bridges and tunnels bound its own.
Fault check_span_heights(const Walk& walk, std::size_t first, std::size_t last, Line ends) {
  std::vector<double> levels_m;
  for (const std::size_t i : {first, last}) {
    std::ranges::sort(ends, {}, [&](PlanePoint end) { return distance(end, walk.xy[i]); });
    levels_m.insert(levels_m.end(), {walk.land.height_m(ends[0]), walk.land.height_m(ends[1])});
    if (i > 0 && i < walk.legs()) {
      levels_m.push_back(walk.height_m[i]);
      if (distance(ends[0], walk.xy[i]) > 4 * walk.off_centre_m()) {
        return "joins or leaves a bridge or tunnel between its ends at " + walk.at(i);
      }
    }
  }
  if (std::ranges::any_of(levels_m, [](double level_m) { return std::isnan(level_m); })) {
    return {};
  }
  for (std::size_t i = first; i <= last; ++i) {
    if (walk.height_m[i] > std::ranges::max(levels_m) + 1 ||
        walk.height_m[i] < std::ranges::min(levels_m) - 1) {
      return "is above or below the ends of its bridge or tunnel at " + walk.at(i);
    }
  }
  return {};
}

// Running totals along the path, at even steps.
struct Tally {
  double height_m = 0;
  double side_rise_m = 0;  // The absolute side slope, summed over distance.
  int steps_on_road = 0;
};

std::vector<Tally> tallies(const Walk& walk, double step_m) {
  std::vector<Tally> all;
  Tally tally;
  std::size_t i = 0;
  for (int step = 0; step * step_m < walk.along_m.back(); ++step) {
    for (; walk.along_m[i + 1] <= step * step_m; ++i) {
      tally.steps_on_road += walk.on_road(i) ? 1 : 0;
    }
    const double length_m = walk.along_m[i + 1] - walk.along_m[i];
    const double share = (step * step_m - walk.along_m[i]) / length_m;
    const PlanePoint here = lerp(walk.xy[i], walk.xy[i + 1], share);
    const PlanePoint ahead = (0.25 / length_m) * (walk.xy[i + 1] - walk.xy[i]);
    const PlanePoint right{ahead.y, -ahead.x};
    const double side_slope = (walk.land.height_m(here + right) - walk.land.height_m(here - right)) / 0.5;
    tally.height_m = std::lerp(walk.height_m[i], walk.height_m[i + 1], share);
    tally.side_rise_m += std::isnan(side_slope) ? 0 : std::abs(side_slope) * step_m;
    tally.steps_on_road += walk.on_road(i) ? 1 : 0;
    all.push_back(tally);
  }
  return all;
}

}  // namespace

Fault check_ground(const Walk& walk) {
  for (std::size_t i = 0; i < walk.points.size(); ++i) {
    const double gap = std::abs(walk.height_m[i] - walk.land.height_m(walk.xy[i]));
    if (!walk.on_span(i) && gap > 0.05) {
      return fmt::format("is {:.2f} m off the ground at {}", gap, walk.at(i));
    }
  }
  return {};
}

Fault check_sag(const Walk& walk) {
  for (std::size_t i = 0; i < walk.legs(); ++i) {
    const int steps =
        walk.on_span(i)
            ? 0
            : 2 + static_cast<int>(4 * (walk.along_m[i + 1] - walk.along_m[i]) / walk.land.ground().cell_m);
    for (int step = 1; step < steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      const Geocentric from = walk.points[i].geocentric;
      const double height_m = to_geodetic(from + share * (walk.points[i + 1].geocentric - from)).height_m -
                              walk.request.path.height_offset_m;
      const double sag_m = std::abs(height_m - walk.land.height_m(lerp(walk.xy[i], walk.xy[i + 1], share)));
      if (std::isnan(sag_m) && !walk.on_road(i)) {
        return "crosses a void after " + walk.at(i);
      }
      if (sag_m > 0.55) {  // Half a metre, and what the points themselves may be off.
        return fmt::format("leaves the ground by {:.2f} m after {}", sag_m, walk.at(i));
      }
    }
  }
  return {};
}

Fault check_spans(const Walk& walk) {
  const Line ends = span_ends(walk.shapes);
  for (std::size_t first = 0; first < walk.legs() && ends.size() >= 2; ++first) {
    std::size_t last = first;
    while (last < walk.legs() && walk.on_span(last)) {
      ++last;
    }
    if (Fault fault = last > first ? check_span_heights(walk, first, last, ends) : Fault()) {
      return fault;
    }
    first = last;
  }
  return {};
}

Fault check_slopes(const Walk& walk) {
  constexpr std::size_t kSteps = 32;
  const double stretch_m = std::max(2 * walk.land.ground().cell_m, 10.0);
  const auto allowed_m = [&](double limit_percent) { return 1.2 * limit_percent / 100 * stretch_m + 1; };
  const std::vector<Tally> all = tallies(walk, stretch_m / kSteps);
  for (std::size_t i = 0; i + kSteps < all.size(); ++i) {
    const Tally& end = all[i + kSteps];
    const double rise_m = end.height_m - all[i].height_m;
    const double side_rise_m = end.side_rise_m - all[i].side_rise_m;
    const double at_m = static_cast<double>(i) * stretch_m / kSteps;
    if (end.steps_on_road != all[i].steps_on_road) {
      continue;
    }
    const double limit = rise_m > 0 ? walk.limits.max_grade_up_percent : walk.limits.max_grade_down_percent;
    if (std::abs(rise_m) > allowed_m(limit)) {
      return fmt::format("has a grade of {:.0f}% after {:.0f} m; the limit is {:.0f}%",
                         100 * rise_m / stretch_m, at_m, limit);
    }
    if (side_rise_m > allowed_m(walk.limits.max_side_slope_percent)) {
      return fmt::format("has a side slope of {:.0f}% after {:.0f} m; the limit is {:.0f}%",
                         100 * side_rise_m / stretch_m, at_m, walk.limits.max_side_slope_percent);
    }
  }
  return {};
}

}  // namespace overland::test
