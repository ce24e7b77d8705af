#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "planner/search/bucket_queue.h"
#include "terrain/feature.h"

namespace overland {

// An arc that begins or ends at a post.
struct Hop {
  NodeIndex to = 0;
  Cost cost = kNever;       // Reduced: see LatticeRules.
  std::uint32_t along = 0;  // For TileHops::along.
};

// The hops out of one tile's nodes and posts, blocked ones too, in an order that depends on the tile alone.
// Wherever one node has a passable hop to another, the other lists one back, which may be blocked.
struct TileHops {
  struct Along {
    const Feature* line = nullptr;  // Null off road.
    float grade = 0;                // Of the line, in the direction of travel.
  };

  // A source is a node's place in the tile, or kTileNodes plus a post's index in the TilePosts.
  std::span<const Hop> from(std::uint32_t source) const {
    return std::span(hops).subspan(first[source], first[source + 1] - first[source]);
  }

  std::size_t memory_bytes() const {
    return sizeof(TileHops) + first.size() * sizeof(std::uint32_t) + hops.size() * sizeof(Hop) +
           along.size() * sizeof(Along);
  }

  std::vector<std::uint32_t> first;
  std::vector<Hop> hops;
  std::vector<Along> along;
};

}  // namespace overland
