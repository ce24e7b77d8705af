#pragma once

#include <array>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/graph_options.h"
#include "planner/graph/tile_nodes.h"

namespace overland {

// The costs of one fan of a tile's grid edges: for each direction, from each node of the tile's NodeRuns in
// turn.
struct alignas(64) TileEdges {
  std::array<StepBatch::Array<Cost>, kFan> by_direction;
};

// Prices the grid edges of a tile, a direction at a time, in loops over whole rows.
class TileEdgePricer {
 public:
  // The references must outlive this.
  TileEdgePricer(QueryContext& context, const GraphOptions& options, TileNodes& tile_nodes)
      : context_(context), options_(options), tile_nodes_(tile_nodes) {}

  // The costs for the tile that the TileNodes has moved to. Valid until the next call. Fans are
  // asked for in order, from the first.
  const TileEdges& price(int fan, const Control& control);

 private:
  struct alignas(64) Scratch {
    StepBatch::Array<float> sum;
    TileEdges edges;
  };

  // The nodes whose surfaces a step takes, as padded indices for the edge from the tile's first node.
  struct Flanks {
    int behind;
    int ahead;
  };

  static Flanks flanks_of(int direction, int step, int steps);
  void price_direction(const CostmapTile& map_tile, int direction, int steps);
  void refuse_hidden_slopes(int direction, float* costs);
  void describe_surface(const CostmapTile& map_tile, Flanks flanks, bool is_first);
  void weigh_step(int direction, Flanks flanks);
  void measure_step(int direction, int step, int steps);
  void measure_side_slopes(GridIndex near, GridIndex move, int steps, float per_metre);
  void measure_side_slopes_in_cell(int direction, int step, int parts, float per_metre);
  void place_step(int direction, int step, int steps);

  QueryContext& context_;
  const GraphOptions& options_;
  TileNodes& tile_nodes_;
  Pooled<Scratch> scratch_;
};

}  // namespace overland
