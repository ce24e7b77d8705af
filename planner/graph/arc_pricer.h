#pragma once

#include <array>
#include <span>
#include <vector>

#include "planner/graph/arcs.h"
#include "planner/graph/connectors.h"
#include "planner/graph/tile_nodes.h"
#include "planner/graph/tile_roads.h"

namespace overland {

// Lists and prices all the arcs of a tile. Pricing them all in batches is quicker than pricing one by one
// only those that a search needs.
class ArcPricer {
 public:
  // The references must outlive this.
  ArcPricer(QueryContext& context, const GraphOptions& options, const TileNodes& tile_nodes,
            const TileRoads& roads, const Control& control)
      : context_(context),
        options_(options),
        tile_nodes_(tile_nodes),
        roads_(roads),
        graph_(roads.graph()),
        control_(control),
        connector_pricer_(context) {}

  // The arcs of the tile that the TileNodes and the TileRoads have both moved to.
  TileArcs price(ArcSources sources);

 private:
  // One end of an arc.
  struct Terminal {
    std::uint32_t node;    // See TileArcs.
    std::uint32_t source;  // The same; or `elsewhere_`, if the arcs out of this node are another tile's.
  };

  struct Listed {
    std::uint32_t source;
    Arc arc;
  };

  void list_both_ways(const Terminal& from, const Terminal& to);
  void add_costs(std::span<const float> costs);
  void list_road_edges(std::span<const RoadGraph::Edge> road_edges, std::vector<TileArcs::Along>& along);
  void connect_to_grid(std::uint32_t site);
  void list_links();
  void connect_road_nodes(std::uint32_t first, std::uint32_t second);
  Connector::End connector_end(std::uint32_t site) const;
  void price_connectors();
  void sort_into(TileArcs& arcs) const;

  QueryContext& context_;
  const GraphOptions& options_;
  const TileNodes& tile_nodes_;
  const TileRoads& roads_;
  const RoadGraph& graph_;
  const Control& control_;
  ConnectorPricer connector_pricer_;
  std::uint32_t elsewhere_ = 0;  // One past the last source.

  std::vector<Terminal> terminals_;  // By road node.
  std::vector<Listed> listed_;
  std::vector<Connector> connectors_;  // Of the last arcs listed, which are still to be priced.
};

}  // namespace overland
