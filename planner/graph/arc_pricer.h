#pragma once

#include <array>
#include <span>
#include <vector>

#include "planner/graph/arcs.h"
#include "planner/graph/connectors.h"
#include "planner/graph/tile_nodes.h"
#include "planner/graph/tile_roads.h"

namespace overland {

// The number of a node in or beside a tile, given the first numbers of the nine tiles there, row by row.
inline NodeIndex number_of(GridIndex local, const std::array<NodeIndex, 9>& first_of_tile) {
  const TileIndex beside = TileIndex::of(local);
  const GridIndex there = beside.local(local);
  return first_of_tile[3 * beside.y + beside.x + 4] + static_cast<NodeIndex>(there.y * kTileSide + there.x);
}

// Lists and prices all the hops of a tile. In batches, that is quicker than pricing only those that a search
// needs.
class ArcPricer {
 public:
  // How the lattice numbers nodes.
  struct Numbers {
    std::array<NodeIndex, 9> first_of_tile;
    std::vector<NodeIndex> of_road_node;
  };

  // The references must outlive this.
  ArcPricer(QueryContext& context, const LatticeRules& rules, const TileNodes& tile_nodes,
            const TileRoads& road_nodes, const Control& control)
      : context_(context),
        rules_(rules),
        tile_nodes_(tile_nodes),
        road_nodes_(road_nodes),
        control_(control),
        connector_pricer_(context) {}

  // Of the tile that the survey and the posts have both moved to.
  TileArcs price(const Numbers& numbers);

 private:
  // One end of a hop.
  struct Terminal {
    NodeIndex node;
    Cost heuristic;
    std::uint32_t source;  // See TileArcs. `elsewhere_` in another tile.
  };

  // Until it is priced, the hop's cost is only the change in the bound.
  struct Listed {
    std::uint32_t source;
    Arc arc;
  };

  void list_both_ways(const Terminal& from, const Terminal& to);
  void add_costs(std::span<const float> costs);
  void list_road_edges(std::span<const TileRoads::RoadEdge> road_edges, std::vector<TileArcs::Along>& along);
  void join_to_grid(std::uint32_t site, const Numbers& numbers);
  void join_road_nodes(std::uint32_t first, std::uint32_t second);
  Connector::End endpoint_at(std::uint32_t site) const;
  void price_connectors();
  void sort_into(TileArcs& arcs) const;

  QueryContext& context_;
  const LatticeRules& rules_;
  const TileNodes& tile_nodes_;
  const TileRoads& road_nodes_;
  const Control& control_;
  ConnectorPricer connector_pricer_;
  std::uint32_t elsewhere_ = 0;  // One past the last source.

  std::vector<Terminal> terminals_;  // By post.
  std::vector<Listed> listed_;
  std::vector<Connector> connectors_;  // Of the last hops listed, which are still to be priced.
};

}  // namespace overland
