#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "planner/costmap/grid.h"
#include "planner/costmap/route.h"

namespace overland {

// The cells of a grid that lie near a route. A guided search keeps to them.
class Corridor {
 public:
  Corridor(const Grid& grid, const Route& route, double half_width_m) : grid_(grid) {
    add(route, half_width_m);
  }

  void add(const Route& route, double half_width_m);

  bool contains(GridIndex cell) const;

  // For each of a tile's padded rows, a bit for each of its padded columns, lowest first.
  using PaddedRows = std::array<std::uint64_t, kPaddedSide>;
  PaddedRows padded_rows(TileIndex tile) const;

 private:
  Grid grid_;
  std::unordered_map<std::uint64_t, std::array<std::uint32_t, kTileSide>> rows_of_tile_;
};

}  // namespace overland
