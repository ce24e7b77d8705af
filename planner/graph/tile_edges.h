#pragma once

#include <array>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/lattice_rules.h"
#include "planner/graph/tile_nodes.h"

namespace overland {

// The reduced cost of each node's eight edges, side by side, so that expanding a node reads one line of
// cache.
struct alignas(64) TileEdges {
  std::array<std::array<Cost, kDirections>, kTileNodes> of_node;
};

// Prices the grid edges of a tile, a direction at a time, in loops over whole rows.
class TileEdgePricer {
 public:
  // The references must outlive this.
  TileEdgePricer(QueryContext& context, const LatticeRules& rules, TileNodes& tile_nodes)
      : context_(context), rules_(rules), tile_nodes_(tile_nodes) {}

  // Of the survey's tile. The edges of nodes outside the corridor, which no search reaches, are unspecified.
  void price(TileEdges& edges, const Control& control);

 private:
  struct alignas(64) Scratch {
    StepBatch::Array<float> sum;
    std::array<StepBatch::Array<Cost>, kDirections> by_direction;
  };

  void price_direction(const CostmapTile& map_tile, int direction, int steps);
  void describe_surface(const CostmapTile& map_tile, int direction);
  void measure_step(int direction, int step, int steps);
  void measure_side_slopes(GridIndex near, GridIndex move, int steps, float per_metre);
  void place_step(int direction, int step, int steps);

  QueryContext& context_;
  const LatticeRules& rules_;
  TileNodes& tile_nodes_;
  Pooled<Scratch> scratch_;
};

}  // namespace overland
