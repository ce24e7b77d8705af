#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "planner/search/bucket_queue.h"
#include "terrain/features/feature.h"

namespace overland {

// An arc that begins or ends at a post.
struct Arc {
  NodeIndex to = 0;
  Cost cost = kNever;       // Reduced: see LatticeRules.
  std::uint32_t along = 0;  // For TileArcs::along.
};

// The hops out of one tile's nodes and posts, blocked ones too, in an order that depends on the tile alone.
// Wherever one node has a passable hop to another, the other lists one back, which may be blocked.
struct TileArcs {
  struct Along {
    const Feature* road = nullptr;  // Null off road.
    float grade = 0;                // Of the line, in the direction of travel.
  };

  // A source is a node's place in the tile, or kTileNodes plus a post's index in the TileRoads.
  std::span<const Arc> from(std::uint32_t source) const {
    return std::span(arcs).subspan(first[source], first[source + 1] - first[source]);
  }

  std::size_t memory_bytes() const {
    return sizeof(TileArcs) + first.size() * sizeof(std::uint32_t) + arcs.size() * sizeof(Arc) +
           along.size() * sizeof(Along);
  }

  std::vector<std::uint32_t> first;
  std::vector<Arc> arcs;
  std::vector<Along> along;
};

}  // namespace overland
