#pragma once

#include "overland/v1/field.pb.h"
#include "terrain/geo/coordinates.h"
#include "terrain/geo/plane.h"

namespace overland {

// For a raster in the plane that touches the Earth at `origin`, with north up. `north_west` is its outer
// corner.
void write_layout(Geodetic origin, PlanePoint north_west, double cell_size_m, int columns, int rows,
                  v1::GridLayout& layout);

}  // namespace overland
