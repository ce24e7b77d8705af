#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "planner/ground/grid.h"
#include "planner/search/cost.h"

namespace overland {

struct PostKey {
  std::uint64_t post = 0;  // Post::key.
  Cost key = kNever;
  std::uint16_t cell = 0;  // The place in the tile of the node at its cell's least corner.
};

// The keys of a tile's nodes, row by row, and of the posts that stand in it.
struct TileKeys {
  TileIndex tile;
  std::array<Cost, kTileNodes> of_node;
  std::vector<PostKey> posts;  // By rising `post`.

  Cost of_post(std::uint64_t post) const;
};

// A lattice's keys by place rather than by node number, under TileIndex::key(). What is missing was never
// reached. Tiles are immutable, so a lattice that inherits them shares those that it does not touch.
using SavedKeys = std::unordered_map<std::uint64_t, std::shared_ptr<const TileKeys>>;

}  // namespace overland
