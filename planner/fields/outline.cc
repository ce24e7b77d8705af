#include "planner/fields/outline.h"

#include <cmath>
#include <cstdint>

namespace overland {
namespace {

// An outline keeps this far from a node, so that two never meet on one.
constexpr double kLeastFraction = 0.05;

// Walks round the nodes that are within the level, keeping them on its left. Nodes that touch at a corner are
// one island, as they are neighbours in the lattice.
class Outliner {
 public:
  Outliner(const CostRaster& raster, float level)
      : raster_(raster), level_(level), island_of_(raster.costs.size()), is_traced_(raster.costs.size()) {}

  // Every ring has an outside node just west of an inside one, and an island's first is on its outer ring.
  std::vector<Island> outline(const Control& control) && {
    for (int y = 1; y + 1 < raster_.rows; ++y) {
      throw_if_stopped(control);
      if (control.on_progress) {
        control.on_progress({});
      }
      for (int x = 1; x + 1 < raster_.columns; ++x) {
        if (is_inside({x, y}) && !is_inside({x - 1, y}) && !is_traced_[raster_.index({x, y})]) {
          add_ring({x, y});
        }
      }
    }
    return std::move(islands_);
  }

 private:
  static constexpr int kWest = 6;

  static GridIndex beside(GridIndex node, int direction) {
    const GridIndex step = kSteps[direction % kFan];
    return {node.x + step.x, node.y + step.y};
  }
  bool is_inside(GridIndex node) const { return raster_.costs[raster_.index(node)] <= level_; }

  void begin_island(GridIndex first) {
    islands_.emplace_back();
    const auto number = static_cast<std::uint32_t>(islands_.size());
    island_of_[raster_.index(first)] = number;
    for (std::vector<GridIndex> open{first}; !open.empty();) {
      const GridIndex node = open.back();
      open.pop_back();
      for (int direction = 0; direction < kFan; ++direction) {
        if (const GridIndex next = beside(node, direction);
            is_inside(next) && island_of_[raster_.index(next)] == 0) {
          island_of_[raster_.index(next)] = number;
          open.push_back(next);
        }
      }
    }
  }

  // Where the level lies between a node inside and its neighbour outside. Halfway, if
  // that one is unreachable.
  PlanePoint crossing(GridIndex node, int outward) const {
    const float inside = raster_.costs[raster_.index(node)];
    const float outside = raster_.costs[raster_.index(beside(node, outward))];
    const double fraction = std::isinf(outside) ? 0.5
                                                : std::clamp<double>((level_ - inside) / (outside - inside),
                                                                     kLeastFraction, 1 - kLeastFraction);
    return {node.x + fraction * kSteps[outward].x, node.y + fraction * kSteps[outward].y};
  }

  std::vector<PlanePoint> trace(GridIndex first) {
    std::vector<PlanePoint> ring;
    GridIndex node = first;
    int outward = kWest;
    do {
      if (outward == kWest) {
        is_traced_[raster_.index(node)] = true;
      }
      const PlanePoint point = crossing(node, outward);
      if (ring.size() > 1 && cross(ring.back() - ring[ring.size() - 2], point - ring.back()) == 0) {
        ring.pop_back();
      }
      ring.push_back(point);
      // Directions run clockwise, and the walk goes a quarter turn anticlockwise of `outward`.
      const int ahead = (outward + 6) % kFan;
      if (is_inside(beside(node, ahead + 1))) {
        node = beside(node, ahead + 1);
        outward = (outward + 2) % kFan;
      } else if (is_inside(beside(node, ahead))) {
        node = beside(node, ahead);
      } else {
        outward = ahead;
      }
    } while (node.x != first.x || node.y != first.y || outward != kWest);
    ring.push_back(ring.front());
    return ring;
  }

  void add_ring(GridIndex first) {
    if (island_of_[raster_.index(first)] == 0) {
      begin_island(first);
    }
    Island& island = islands_[island_of_[raster_.index(first)] - 1];
    const std::vector<PlanePoint>& ring = island.rings.emplace_back(trace(first));
    for (std::size_t i = 1; i < ring.size(); ++i) {
      island.area += cross(ring[i - 1] - ring.front(), ring[i] - ring.front()) / 2;
    }
  }

  const CostRaster& raster_;
  float level_;
  std::vector<std::uint32_t> island_of_;  // By node, counted from 1.
  std::vector<bool> is_traced_;           // By node: whether a ring has passed its west side.
  std::vector<Island> islands_;
};

}  // namespace

std::vector<Island> outline(const CostRaster& raster, float level, const Control& control) {
  return Outliner(raster, level).outline(control);
}

}  // namespace overland
