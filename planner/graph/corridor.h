#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "planner/costmap/grid.h"
#include "planner/costmap/route.h"

namespace overland {

// The cells of a grid that lie near a route. A fast search keeps to them.
class Corridor {
 public:
  Corridor(const Grid& grid, const Route& route, double half_width_m);

  bool contains(GridIndex cell) const;

  // Of a tile's row from -1 to kTileSide, a bit for each of its columns from -1 to kTileSide, lowest first.
  using PaddedRows = std::array<std::uint64_t, kPaddedSide>;
  PaddedRows padded_rows(TileIndex tile) const;

 private:
  std::unordered_map<std::uint64_t, std::array<std::uint32_t, kTileSide>> rows_of_tile_;
};

}  // namespace overland
