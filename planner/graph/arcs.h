#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "planner/costmap/grid.h"
#include "planner/costmap/roads.h"
#include "planner/graph/cost.h"

namespace overland {

// One direction of a road edge, a connector or a RoadGraph::Link: any arc but those between two grid nodes.
struct Arc {
  std::uint32_t to = 0;  // A node's number in its tile: see TileArcs.
  Cost cost = kNever;
  std::uint32_t along = 0;  // Into TileArcs::along.
};

// The arcs out of one tile's grid nodes and road nodes, blocked ones too, in an order that depends on the
// tile alone. Wherever one node has a passable arc to another, the other lists an arc back, though that
// one may be blocked.
//
// A tile numbers its grid nodes by their padded index, and its road nodes from kPaddedNodes on.
struct TileArcs {
  struct Along {
    const Feature* road = nullptr;  // Null off road.
    float grade = 0;                // Of the road, in the direction of travel.
  };

  std::span<const Arc> from(std::uint32_t node) const {
    return std::span(arcs).subspan(first[node], first[node + 1] - first[node]);
  }

  std::size_t memory_bytes() const {
    return sizeof(TileArcs) + first.size() * sizeof(std::uint32_t) + arcs.size() * sizeof(Arc) +
           along.size() * sizeof(Along);
  }

  std::vector<RoadNode> road_nodes;  // Those in the tile, and those outside it that its arcs lead to.
  std::vector<std::uint32_t> first;  // By node: where its arcs begin.
  std::vector<Arc> arcs;
  std::vector<Along> along;
};

}  // namespace overland
