#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "planner/guide/graph.h"

namespace overland {

// Lower bounds from the costs to and from a few nodes round the edge of a graph (Goldberg and Harrelson's
// ALT). They know every slope, bend and rule that the graph does. Immutable and thread-safe.
//
// A node's cost to a landmark falls along an arc by no more than the arc costs. So does the negative of its
// cost from one. Each such number is a potential, and the difference between two nodes' bounds the cost
// between them.
class Landmarks {
 public:
  static constexpr int kLandmarks = 8;
  using Potentials = std::array<std::int32_t, std::size_t{2} * kLandmarks>;

  // With `on_lanes`, landmarks stand on roads if there are any. Throws Interrupted or Failure.
  Landmarks(const GuideGraph& graph, bool on_lanes, const Control& control);

  // The potentials of a goal that is reached from some nodes, each at a further cost.
  Potentials of_goal(std::span<const std::pair<NodeIndex, Cost>> exits) const;

  void prefetch(NodeIndex node) const { __builtin_prefetch(&of_node_[node]); }
  // At most kCostLimit.
  Cost bound(NodeIndex node, const Potentials& goal) const {
    std::int32_t greatest = 0;
    for (std::size_t i = 0; i < goal.size(); ++i) {
      greatest = std::max(greatest, of_node_[node].potentials[i] - goal[i]);
    }
    return std::min(static_cast<Cost>(greatest), kCostLimit);
  }

  static std::size_t memory_bytes(const GuideGraph& graph) { return graph.size() * sizeof(Node); }

 private:
  struct alignas(64) Node {
    Potentials potentials{};
  };

  std::vector<Node, HugePageAllocator<Node>> of_node_;
};

}  // namespace overland
