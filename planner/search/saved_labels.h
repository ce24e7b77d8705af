#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "planner/costmap/grid.h"
#include "planner/graph/cost.h"

namespace overland {

struct RoadNodeLabel {
  std::uint64_t road_node = 0;  // RoadNode::key.
  Cost label = kNever;
  std::uint16_t cell = 0;  // The place in the tile of the node at its cell's least corner.
};

// The labels of a tile's nodes, row by row, and of the road nodes that stand in it.
struct TileLabels {
  TileIndex tile;
  std::array<Cost, kTileNodes> of_node;
  std::vector<RoadNodeLabel> road_nodes;  // By rising `road_node`.

  Cost of_road_node(std::uint64_t road_node) const;
};

// A lattice's labels by place rather than by node number, under TileIndex::key(). What is missing was never
// reached. Tiles are immutable, so a lattice that inherits them shares those that it does not touch.
using SavedLabels = std::unordered_map<std::uint64_t, std::shared_ptr<const TileLabels>>;

}  // namespace overland
