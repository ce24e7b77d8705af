#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "terrain/geo/plane.h"

namespace overland {

inline int floor_to_int(double value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(value < truncated);
}

inline PlanePoint unit(PlanePoint a) { return (1 / length(a)) * a; }
inline PlanePoint to_the_right(PlanePoint a) { return {a.y, -a.x}; }

// Radians from one direction to another, in [-pi, pi]. Positive is to the left.
inline double turn_between(PlanePoint from, PlanePoint to) {
  const double aside = cross(from, to);
  const double ahead = dot(from, to);
  if (5 * std::abs(aside) >= ahead) {
    return std::atan2(aside, ahead);
  }
  // Most turns are slight, and for those this series is as exact and several times quicker.
  const double t = aside / ahead;
  double series = 0;
  for (int term = 9; term >= 0; --term) {
    series = 1.0 / (2 * term + 1) - t * t * series;
  }
  return t * series;
}

// How far along the segment, from 0 to 1, it comes nearest the point.
inline double nearest_fraction(const PlaneSegment& segment, PlanePoint point) {
  const PlanePoint along = segment.to - segment.from;
  const double squared_length = dot(along, along);
  return squared_length > 0 ? std::clamp(dot(point - segment.from, along) / squared_length, 0.0, 1.0) : 0;
}

inline double squared_distance(const PlaneSegment& segment, PlanePoint point) {
  const PlanePoint gap = point - lerp(segment.from, segment.to, nearest_fraction(segment, point));
  return dot(gap, gap);
}

// How far along `a` it properly crosses `b`, if it does.
inline std::optional<double> crossing(const PlaneSegment& a, const PlaneSegment& b) {
  const double from_side = cross(b.to - b.from, a.from - b.from);
  const double to_side = cross(b.to - b.from, a.to - b.from);
  const bool straddled =
      (cross(a.to - a.from, b.from - a.from) > 0) != (cross(a.to - a.from, b.to - a.from) > 0);
  if ((from_side > 0) == (to_side > 0) || !straddled) {
    return std::nullopt;
  }
  return from_side / (from_side - to_side);
}

// Whether two segments come within `reach_m`, which is above zero, of each other.
inline bool within(const PlaneSegment& a, const PlaneSegment& b, double reach_m) {
  const double squared_reach = reach_m * reach_m;
  // Most pairs are settled here: one segment lies wholly to one side of the other's line, out of reach.
  // Which of the two it is no branch could predict, so both are worked out.
  const auto room_beside = [&](const PlaneSegment& line, const PlaneSegment& other) {
    const PlanePoint along = line.to - line.from;
    const double first = cross(along, other.from - line.from);
    const double second = cross(along, other.to - line.from);
    // The least of the three is negative where the ends lie on different sides.
    return std::min({first * first, second * second, first * second}) - squared_reach * dot(along, along);
  };
  if (std::max(room_beside(a, b), room_beside(b, a)) > 0) {
    return false;
  }
  return crossing(a, b) ||
         std::min({squared_distance(a, b.from), squared_distance(a, b.to), squared_distance(b, a.from),
                   squared_distance(b, a.to)}) <= squared_reach;
}

// Calls `visit(x, y)` for at least each unit square within `reach` of a segment, with x and y in
// [low, high]. Stops, and returns true, when `visit` does.
template <class Visit>
bool any_square(const PlaneSegment& segment, double reach, int low, int high, const Visit& visit) {
  const PlaneBox box = PlaneBox::around(segment.from, segment.to);
  const PlanePoint along = segment.to - segment.from;
  const auto index = [&](double value) { return floor_to_int(std::clamp(value, low - 1.0, high + 1.0)); };
  const int last_row = std::min(high, index(box.max.y + reach));
  for (int y = std::max(low, index(box.min.y - reach)); y <= last_row; ++y) {
    double left = box.min.x;
    double right = box.max.x;
    if (std::abs(along.y) > 1) {
      const auto x_at = [&](double row) {
        return segment.from.x + along.x * std::clamp((row - segment.from.y) / along.y, 0.0, 1.0);
      };
      std::tie(left, right) = std::minmax({x_at(y - reach), x_at(y + 1 + reach)});
    }
    const int last_column = std::min(high, index(right + reach));
    for (int x = std::max(low, index(left - reach)); x <= last_column; ++x) {
      if (visit(x, y)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace overland
