#include "planner/graph/corridor.h"

#include <algorithm>

namespace overland {

void Corridor::add(const Route& route, double half_width_m) {
  const int reach = static_cast<int>(half_width_m / grid_.spacing_m()) + 1;
  const auto add_square = [&](GridIndex centre) {
    const TileIndex first = TileIndex::of({centre.x - reach, centre.y - reach});
    const TileIndex last = TileIndex::of({centre.x + reach, centre.y + reach});
    for (TileIndex tile = first; tile.y <= last.y;
         tile = tile.x < last.x ? TileIndex{tile.x + 1, tile.y} : TileIndex{first.x, tile.y + 1}) {
      const GridIndex local = tile.local(centre);
      const auto below = [](int column) {
        return (std::uint64_t{1} << std::clamp(column, 0, kTileSide)) - 1;
      };
      const auto columns = static_cast<std::uint32_t>(below(local.x + reach + 1) & ~below(local.x - reach));
      auto& rows = rows_of_tile_[tile.key()];
      for (int row = std::max(0, local.y - reach); row <= std::min(kTileSide - 1, local.y + reach); ++row) {
        rows[row] |= columns;
      }
    }
  };
  add_square(grid_.cell(route.front().at));
  for (std::size_t i = 1; i < route.size(); ++i) {
    const int squares = 1 + static_cast<int>(2 * distance(route[i - 1].at, route[i].at) / half_width_m);
    for (int square = 1; square <= squares; ++square) {
      add_square(grid_.cell(lerp(route[i - 1].at, route[i].at, static_cast<double>(square) / squares)));
    }
  }
}

bool Corridor::contains(GridIndex cell) const {
  const TileIndex tile = TileIndex::of(cell);
  const auto found = rows_of_tile_.find(tile.key());
  return found != rows_of_tile_.end() && (found->second[tile.local(cell).y] >> tile.local(cell).x & 1U) != 0;
}

Corridor::PaddedRows Corridor::padded_rows(TileIndex tile) const {
  PaddedRows padded{};
  for (int around = 0; around < 9; ++around) {
    const GridIndex step{around % 3 - 1, around / 3 - 1};
    const auto found = rows_of_tile_.find(TileIndex{tile.x + step.x, tile.y + step.y}.key());
    for (int row = -kPadding; row <= kLastPadded && found != rows_of_tile_.end(); ++row) {
      if (const int theirs = row - step.y * kTileSide; theirs >= 0 && theirs < kTileSide) {
        const std::uint64_t columns = found->second[theirs];
        padded[row + kPadding] |=
            step.x < 0 ? columns >> (kTileSide - kPadding) : columns << (kPadding + step.x * kTileSide);
      }
    }
  }
  return padded;
}

}  // namespace overland
