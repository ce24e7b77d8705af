#include "planner/search/mesh.h"

#include <numbers>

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

}  // namespace overland
