#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "planner/control.h"
#include "planner/ground/ground.h"
#include "planner/search/lattice_rules.h"
#include "planner/search/strips.h"

namespace overland {

// The reduced cost of each node's eight edges, side by side, so that expanding a node reads one line of
// cache.
struct alignas(64) TileEdges {
  std::array<std::array<Cost, kDirections>, kTileNodes> of_node;
};

// Prices the grid edges of a tile, a direction at a time, in loops over whole rows.
class TileEdgePricer {
 public:
  template <class T>
  using Padded = std::array<T, kPaddedNodes>;

  // The references must outlive this.
  TileEdgePricer(Ground& ground, const LatticeRules& rules) : ground_(ground), rules_(rules) {}

  // The edges of nodes outside the corridor, which no search reaches, are left unspecified.
  void price(TileIndex tile, TileEdges& edges, const Control& control);

  // Of the last tile priced. A node where the entity may not stand gets kNever.
  void bounds_of_open_nodes(Padded<Cost>& bounds) const;
  bool is_in_corridor(GridIndex cell) const { return (corridor_[cell.y + 1] >> (cell.x + 1) & 1U) != 0; }

 private:
  struct alignas(64) Scratch {
    Padded<float> height_m;
    Padded<float> open_factor;  // A node's cost factor; kRefused where the entity may not stand.
    Padded<float> pace, time_factor;
    Padded<std::uint16_t> type;
    Padded<std::uint8_t> way;
    Padded<std::uint8_t> blocked;  // A bit for each direction.
    Padded<Cost> bound;
    StepBatch::Array<float> sum;
    std::array<StepBatch::Array<Cost>, kDirections> by_direction;
  };

  void read_heights(PlanePoint shift, Padded<float>& heights_m);
  void survey_nodes(const Block& block);
  void close_outside_nodes();
  void bound_nodes();
  void block_edges(const Block& block);
  void price_direction(const Block& block, int direction, int steps);
  void describe_surface(const Block& block, int direction);
  void measure_step(int direction, int step, int steps);
  void measure_side_slopes(GridIndex near, GridIndex move, int steps, float per_metre);
  void place_step(int direction, int step, int steps);
  const float* heights_at(GridIndex offset, int steps);

  Ground& ground_;
  const LatticeRules& rules_;
  Spare<Scratch> scratch_;
  TileIndex tile_;
  Corridor::PaddedRows corridor_{};
  Strips strips_;
  bool all_open_ = true;
  // Heights between the nodes, where they are further apart than the elevation's cells, by offset.
  std::unordered_map<int, Padded<float>> heights_between_;
};

}  // namespace overland
