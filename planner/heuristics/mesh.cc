#include "planner/heuristics/mesh.h"

#include <numbers>
#include <utility>

namespace overland {

Mesh::Mesh(PlanePoint start, PlanePoint goal, double side_m, double margin_m) : goal_(goal), side_m_(side_m) {
  using std::numbers::sqrt3;
  const PlanePoint ahead = unit(goal - start);
  const PlanePoint right = to_the_right(ahead);
  axes_ = {side_m / 2 * (sqrt3 * ahead + right), side_m / 2 * (sqrt3 * ahead - right)};
  gradients_ = {1 / side_m * (1 / sqrt3 * ahead + right), 1 / side_m * (1 / sqrt3 * ahead - right)};
  const int margin = kFirst + 1 + static_cast<int>(2 / sqrt3 * margin_m / side_m);
  goal_place_ = margin + 1 + static_cast<int>(distance(start, goal) / sqrt3 / side_m);
  size_ = goal_place_ + margin + 1;
}

std::array<int, 4> Mesh::corners_round(PlanePoint point) const {
  const auto either_side = [this](double place) {
    const double inside = std::clamp<double>(place, kFirst, last());
    return std::pair(static_cast<int>(inside), static_cast<int>(std::ceil(inside)));
  };
  const auto [left, right] = either_side(place_of(point).x);
  const auto [below, above] = either_side(place_of(point).y);
  return {below * size_ + left, below * size_ + right, above * size_ + left, above * size_ + right};
}

bool Mesh::clip(PlanePoint& from, PlanePoint& to) const {
  const PlanePoint move = to - from;
  double enters = 0;
  double leaves = 1;
  for (const auto& [begin, change] : {std::pair(from.x, move.x), std::pair(from.y, move.y)}) {
    if (change != 0) {
      const auto [sooner, later] = std::minmax({-begin / change, (size_ - begin) / change});
      enters = std::max(enters, sooner);
      leaves = std::min(leaves, later);
    }
  }
  to = from + leaves * move;
  from = from + enters * move;
  return enters < leaves;
}

}  // namespace overland
