#pragma once

#include <array>

#include "planner/control.h"
#include "planner/ground/ground.h"
#include "planner/search/lattice_rules.h"
#include "planner/search/tile_survey.h"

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
  TileEdgePricer(Ground& ground, const LatticeRules& rules, TileSurvey& survey)
      : ground_(ground), rules_(rules), survey_(survey) {}

  // Of the survey's tile. The edges of nodes outside the corridor, which no search reaches, are unspecified.
  void price(TileEdges& edges, const Control& control);

 private:
  struct alignas(64) Scratch {
    StepBatch::Array<float> sum;
    std::array<StepBatch::Array<Cost>, kDirections> by_direction;
  };

  void price_direction(const Block& block, int direction, int steps);
  void describe_surface(const Block& block, int direction);
  void measure_step(int direction, int step, int steps);
  void measure_side_slopes(GridIndex near, GridIndex move, int steps, float per_metre);
  void place_step(int direction, int step, int steps);

  Ground& ground_;
  const LatticeRules& rules_;
  TileSurvey& survey_;
  Spare<Scratch> scratch_;
};

}  // namespace overland
