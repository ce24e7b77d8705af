#pragma once

#include <array>
#include <span>

#include "planner/ground/ground.h"
#include "planner/search/lattice_rules.h"

namespace overland {

// A move off road between a post and a node or post beside it: no longer than a grid edge.
struct Join {
  struct End {
    PlanePoint at;
    const Surface* surface = nullptr;  // Of the nearest node.
    float height_m = 0;                // Of the ground.
  };

  End from;
  End to;
  bool is_blocked = false;  // By an obstacle.
};

// Prices joins both ways at once. Like a tile's grid edges, all take the same number of steps, and their ends
// are known; that makes each ten times quicker than a leg.
class JoinPricer {
 public:
  static constexpr std::size_t kMostAtOnce = 128;

  // The ground must outlive this.
  explicit JoinPricer(Ground& ground) : ground_(ground) {}

  // For joins over elevation cells of this size: the cost of each from its first end, and then from its
  // second. Valid until the next call.
  std::span<const float> price(std::span<const Join> joins, const CellSize& cell, Sense sense);

 private:
  template <class T>
  using ByJoin = std::array<T, kMostAtOnce>;

  void describe_surfaces(std::span<const Join> joins);
  void measure_rises(std::span<const Join> joins, int step, int steps);
  void measure_side_slopes(std::span<const Join> joins, double fraction, double width_m);
  void place(std::span<const Join> joins, int step, int steps);

  Ground& ground_;
  std::array<float, 2 * kMostAtOnce> costs_;
  ByJoin<float> length_m_;
  ByJoin<float> reached_m_;  // The height at the end of the last step measured.
};

}  // namespace overland
