#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "planner/costmap/query_context.h"
#include "planner/graph/graph_options.h"
#include "planner/graph/node_runs.h"

namespace overland {

template <class T>
using Padded = std::array<T, kPaddedNodes>;

constexpr int kFirstNode = padded_index(0, 0);
constexpr int padded_offset(GridIndex step) { return step.y * kPaddedSide + step.x; }

// The heights and surfaces at the grid nodes of one tile at a time, and which of its edges obstacles block.
class TileNodes {
 public:
  struct alignas(64) Nodes {
    Padded<float> height_m;
    Padded<float> open_factor;  // A node's cost factor; kRefused where the entity may not stand.

    // Only if the costmap tile has surfaces.
    Padded<float> pace, time_factor;
    Padded<std::uint16_t> type;
    Padded<std::uint8_t> way;
    // Only if it has obstacle edges: a bit for each direction.
    Padded<std::uint32_t> blocked;
    // Only if it has crossing penalties: what they add to each edge, by direction.
    std::array<Padded<float>, kFan> penalty;
  };

  // The references must outlive this.
  TileNodes(QueryContext& context, const GraphOptions& options) : context_(context), options_(options) {}

  // Every other method refers to the tile last moved to.
  void move_to(TileIndex tile);
  void block_edges();  // Fills in `blocked` and `penalty`, which only pricing grid edges needs.

  TileIndex tile() const { return tile_; }
  const CostmapTile& map_tile() const { return *map_tile_; }
  const NodeRuns& runs() const { return runs_; }
  const Nodes& nodes() const { return *nodes_; }

  // The heights at an offset from every node, in `parts` to a node spacing. Indexed by padded index less the
  // first node's.
  const float* heights_at(GridIndex offset, int parts);

 private:
  void read_heights(PlanePoint shift, Padded<float>& heights_m);
  void read_surfaces();
  void close_outside_nodes();
  void block_long_edges();
  void test_edge(GridIndex from, int direction, std::span<const std::uint32_t> bin);

  QueryContext& context_;
  const GraphOptions& options_;
  Pooled<Nodes> nodes_;
  TileIndex tile_;
  const CostmapTile* map_tile_ = nullptr;
  Corridor::PaddedRows corridor_{};
  NodeRuns runs_;
  // Heights between the nodes, by the offset in node spacings.
  std::map<std::pair<double, double>, Padded<float>> heights_between_;
};

}  // namespace overland
