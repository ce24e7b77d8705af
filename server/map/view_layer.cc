#include <algorithm>

#include "planner/sight/sight.h"
#include "planner/sight/view.h"
#include "server/map/layers.h"

namespace overland {
namespace {

// The page's legend has the same colour.
constexpr Colour kSeen{147, 51, 234, 85};

}  // namespace

Picture draw_view(const World& world, const Mover& mover, const MapTile& tile, const Control& control) {
  const Sight sight(world, mover);
  // Heights are read only within some observer's range, so even a tile of a whole country is quick.
  const auto is_in_range = [&](Geocentric surface) {
    return std::ranges::any_of(sight.watches(), [&](const Sight::Watch& watch) {
      return distance(surface, watch.view->viewpoint().surface) <= watch.view->viewpoint().range_m;
    });
  };
  ElevationSampler elevation(world, tile.frame());
  return draw_samples(tile, control, [&](PlanePoint point) {
    const Geocentric surface = tile.frame().to_surface(point);
    return is_in_range(surface) && sight.sees(surface, elevation.height_m(point)) ? kSeen : Colour();
  });
}

}  // namespace overland
