#include <algorithm>
#include <array>
#include <unordered_map>

#include "planner/going.h"
#include "server/map/layers.h"

namespace overland {
namespace {

// By GoingClass. The page's legend has the same colours.
constexpr std::array<Colour, 4> kColours{{{}, {46, 158, 79, 70}, {240, 180, 20, 130}, {200, 30, 60, 150}}};

}  // namespace

Picture draw_going(const ServedWorld& served, const Mover& mover, double slow_below_kmh, const MapTile& tile,
                   const Control& control) {
  if (!is_near_enough(*served.world, tile)) {
    return Picture(kSamples);
  }
  const Grid grid(std::clamp(kPixelsPerSample * tile.pixel_m(), 2.0, 1000.0));
  GoingMap map(*served.world, served.metrics, mover, tile.frame(), grid.spacing_m(), slow_below_kmh);
  std::unordered_map<std::uint64_t, GoingTile> mapped;
  return draw_samples(tile, control, [&](PlanePoint point) {
    const GridIndex cell = grid.cell(point);
    const TileIndex index = TileIndex::of(cell);
    const auto [entry, is_new] = mapped.try_emplace(index.key());
    if (is_new) {
      entry->second = map.tile(index);
    }
    const GridIndex local = index.local(cell);
    return kColours[static_cast<std::size_t>(entry->second[local.y * kTileSide + local.x].going_class)];
  });
}

}  // namespace overland
