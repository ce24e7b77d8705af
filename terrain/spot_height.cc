#include "terrain/spot_height.h"

#include <cmath>

#include "terrain/world_parts.h"

namespace overland {
namespace {

constexpr double kCentreM = 0.02;

}  // namespace

std::optional<double> spot_height_m(const World& world, Geodetic point) {
  if (const auto height_m = world.height_m(point)) {
    return height_m;
  }
  const Mosaic& mosaic = *world.parts().elevation;
  for (std::size_t layer = 0; layer < mosaic.layers().size(); ++layer) {
    const RasterLayer& raster_layer = mosaic.layers()[layer].raster_layer;
    CellPoint cell;
    raster_layer.locate({&point, 1}, {&cell, 1});
    const double off_cells = std::hypot(std::remainder(cell.column, 1), std::remainder(cell.row, 1));
    if (off_cells * raster_layer.cell_m() > kCentreM) {
      continue;
    }
    const Spot spot = Spot::at(cell);
    if (const float height_m = mosaic.page(layer, spot.page())->nearest(spot); !std::isnan(height_m)) {
      return height_m;
    }
  }
  return std::nullopt;
}

}  // namespace overland
