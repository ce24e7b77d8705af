#pragma once

#include <string_view>

#include "base/error.h"
#include "terrain/geo/coordinates.h"

namespace overland {

// Easting (or longitude) and northing in a CRS, as a position whose height is zero.
//
// `crs` may come from a stranger: an authority's code such as "EPSG:32631", a PROJ string or WKT, none of
// which may name a file or URL. The transformations last used are kept. Thread-safe.
Expected<Geodetic> from_projected(double x, double y, std::string_view crs);

// Whether from_projected() understands a CRS.
Expected<void> check_crs(std::string_view crs);

}  // namespace overland
