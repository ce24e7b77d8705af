#include "terrain/geo/coordinates.h"

#include <GeographicLib/Geocentric.hpp>

namespace overland {

Geocentric to_geocentric(Geodetic point) {
  Geocentric result;
  GeographicLib::Geocentric::WGS84().Forward(point.latitude_deg, point.longitude_deg, point.height_m,
                                             result.x, result.y, result.z);
  return result;
}

Geodetic to_geodetic(Geocentric point) {
  Geodetic result;
  GeographicLib::Geocentric::WGS84().Reverse(point.x, point.y, point.z, result.latitude_deg,
                                             result.longitude_deg, result.height_m);
  return result;
}

}  // namespace overland
