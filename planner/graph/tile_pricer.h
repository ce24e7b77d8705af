#pragma once

#include <optional>

#include "planner/graph/arc_pricer.h"
#include "planner/graph/tile_edges.h"

namespace overland {

// The graph that routes are searched on, made a tile at a time. What it gives for a tile is a pure function
// of the context and the options: it holds no heuristic, no label and none of a search's node numbers.
class TilePricer {
 public:
  // The references must outlive this.
  TilePricer(QueryContext& context, const GraphOptions& options, const Control& control)
      : control_(control),
        nodes_(context, options),
        edge_pricer_(context, options, nodes_),
        roads_(context, options.corridor, control),
        arc_pricer_(context, options, nodes_, roads_, control) {}

  // Every other method refers to the tile last moved to.
  void move_to(TileIndex tile) { nodes_.move_to(tile); }

  const NodeRuns& runs() const { return nodes_.runs(); }
  const Padded<float>& heights_m() const { return nodes_.nodes().height_m; }

  // Valid until the next call.
  const TileEdges& price_edges(int fan) { return edge_pricer_.price(fan, control_); }

  // Empty if no road comes near. Throws Failure if the arcs would not fit in memory beside `held_bytes`.
  std::optional<TileArcs> price_arcs(std::size_t held_bytes) {
    roads_.move_to(nodes_.tile(), ArcSources::kAllNodes, held_bytes);
    return roads_.graph().nodes.empty() ? std::nullopt
                                        : std::optional(arc_pricer_.price(ArcSources::kAllNodes));
  }

  // Those of them that leave lane nodes, in the same order, for any tile. It needs no move_to().
  TileArcs price_lane_arcs(TileIndex tile, std::size_t held_bytes) {
    roads_.move_to(tile, ArcSources::kLaneNodes, held_bytes);
    return arc_pricer_.price(ArcSources::kLaneNodes);
  }

 private:
  const Control& control_;
  TileNodes nodes_;
  TileEdgePricer edge_pricer_;
  TileRoads roads_;
  ArcPricer arc_pricer_;
};

}  // namespace overland
