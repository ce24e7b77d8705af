#include "engine/wire/write_layout.h"

#include <fmt/core.h>

namespace overland {

// The orthographic projection of the ellipsoid is exactly the planner's plane.
void write_layout(Geodetic origin, PlanePoint north_west, double cell_size_m, int columns, int rows,
                  v1::GridLayout& layout) {
  layout.set_crs(fmt::format("+proj=ortho +lat_0={} +lon_0={} +datum=WGS84 +units=m +type=crs",
                             origin.latitude_deg, origin.longitude_deg));
  layout.set_west_m(north_west.x);
  layout.set_north_m(north_west.y);
  layout.set_cell_size_m(cell_size_m);
  layout.set_columns(columns);
  layout.set_rows(rows);
}

}  // namespace overland
