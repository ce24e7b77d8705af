#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "terrain/geo/plane_geometry.h"

namespace overland {

// A rhombus of equilateral triangles round a journey, with the goal on a corner. Places in it are counted in
// sides, along two axes that lie 30 degrees either way of the journey's direction.
class Mesh {
 public:
  // Each pair of triangles is numbered as the corner with its least x and y, which the upper one lacks.
  struct Triangle {
    int pair;
    bool is_upper;
  };

  // It reaches at least `margin_m` past both ends.
  Mesh(PlanePoint start, PlanePoint goal, double side_m, double margin_m);

  double side_m() const { return side_m_; }
  int size() const { return size_; }  // In corners along each axis.
  int corners() const { return size_ * size_; }

  // The outermost corners are only sentinels, so that every other one has all its neighbours.
  static constexpr int kFirst = 1;
  int last() const { return size_ - 2; }

  // Both coordinates of the goal's place.
  int goal() const { return goal_place_; }
  // What a metre from the goal adds to a place's x, and to its y.
  const std::array<PlanePoint, 2>& gradients() const { return gradients_; }

  PlanePoint place_of(PlanePoint point) const {
    return {goal_place_ + dot(point - goal_, gradients_[0]), goal_place_ + dot(point - goal_, gradients_[1])};
  }
  PlanePoint point_at(int x, int y) const {
    return goal_ + (x - goal_place_) * axes_[0] + (y - goal_place_) * axes_[1];
  }

  // The corners whose heights give a point's. All four are the same if the point lies on a corner.
  std::array<int, 4> corners_round(PlanePoint point) const;

  // How many sides a move between places is worth, when it is made along the two nearest of their directions.
  static double sides_along(PlanePoint move) {
    return std::max({std::abs(move.x), std::abs(move.y), std::abs(move.x + move.y)});
  }

  // Calls `visit(triangle)` for each that the straight way between two places passes through.
  template <class Visit>
  void for_each_triangle(PlanePoint from, PlanePoint to, const Visit& visit) const {
    if (sides_along(to - from) > size_ && !clip(from, to)) {
      return;
    }
    // Sides lie where x, y or their sum is whole.
    const std::array<double, 3> begin{from.x, from.y, from.x + from.y};
    const std::array<double, 3> end{to.x, to.y, to.x + to.y};
    std::array<int, 3> at{floor_to_int(begin[0]), floor_to_int(begin[1]), floor_to_int(begin[2])};
    const std::array<int, 3> stop{floor_to_int(end[0]), floor_to_int(end[1]), floor_to_int(end[2])};
    for (;;) {
      if (std::min(at[0], at[1]) >= kFirst && std::max(at[0], at[1]) < last()) {
        visit(Triangle{at[1] * size_ + at[0], at[2] > at[0] + at[1]});
      }
      if (((at[0] ^ stop[0]) | (at[1] ^ stop[1]) | (at[2] ^ stop[2])) == 0) {
        return;
      }
      std::array<double, 3> next;
      for (std::size_t i = 0; i < next.size(); ++i) {
        next[i] = at[i] == stop[i]
                      ? 2
                      : (at[i] + static_cast<int>(at[i] < stop[i]) - begin[i]) / (end[i] - begin[i]);
      }
      const auto crossed = std::ranges::min_element(next) - next.begin();
      at[crossed] += at[crossed] < stop[crossed] ? 1 : -1;
    }
  }

 private:
  // Cuts a way down to its part over the mesh. False if it has none.
  bool clip(PlanePoint& from, PlanePoint& to) const;

  PlanePoint goal_;
  double side_m_;
  int goal_place_;
  int size_;
  std::array<PlanePoint, 2> axes_;
  std::array<PlanePoint, 2> gradients_;
};

}  // namespace overland
