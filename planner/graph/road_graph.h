#pragma once

#include <cstdint>
#include <vector>

#include "planner/costmap/grid.h"
#include "planner/costmap/roads.h"

namespace overland {

// Which of a tile's arcs are wanted. Those out of lane nodes need no costmap, and are far quicker to make.
enum class ArcSources : std::uint8_t { kAllNodes, kLaneNodes };

// The roads on and just round one tile, before they are priced. Nodes are numbered by their place in `nodes`.
struct RoadGraph {
  // A node as this tile sees it.
  struct Site {
    const Feature* feature = nullptr;  // The first to pass here.
    GridIndex cell;                    // In the tile.
    bool allowed = false;              // Whether it lies in the search area and the corridor.
    bool connectable = false;          // Whether connectors may lead to it, where no obstacle is in the way.
  };

  // An interval of a road, with its ends in the road's direction.
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    const RoadSegment* road;
    int interval;
    bool forward = true;  // The directions that it carries. A lane's carries one.
    bool backward = true;
  };

  // Between two nodes at one place: a turn, or the way between a lane and its verge.
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    float cost_there;
    float cost_back;
  };

  std::vector<RoadNode> nodes;
  std::vector<Site> sites;  // For each node.
  std::vector<Edge> edges;
  std::vector<Link> links;
};

}  // namespace overland
