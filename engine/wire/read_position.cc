#include "engine/wire/read_position.h"

#include <fmt/format.h>

#include <cmath>

#include "terrain/geo/positions.h"
#include "terrain/gis/projected.h"

namespace overland {
namespace {

constexpr double kMaxGeocentricM = 7'000'000;

Place on_the_ground(const Expected<Geodetic>& point, const RequestPath& at) {
  if (!point) {
    at.fail(point.error().message);
  }
  return {.latitude_deg = point->latitude_deg, .longitude_deg = point->longitude_deg};
}

double read_axis(bool present, double value, const RequestPath& at) {
  at.require(present, "all of x, y and z, in metres");
  return at.within(value, -kMaxGeocentricM, kMaxGeocentricM);
}

Place read_geocentric(const v1::Geocentric& point, const RequestPath& at) {
  const Geodetic place = to_geodetic({read_axis(point.has_x(), point.x(), at / "x"),
                                      read_axis(point.has_y(), point.y(), at / "y"),
                                      read_axis(point.has_z(), point.z(), at / "z")});
  if (std::isnan(place.height_m) || std::abs(place.height_m) > kMaxHeightM) {
    at.fail("this is over 100 km from the Earth's surface; give WGS 84 Earth-centred metres");
  }
  return {place.latitude_deg, place.longitude_deg, place.height_m};
}

Place read_geodetic(const v1::Geodetic& point, const RequestPath& at) {
  (at / "latitude_deg").require(point.has_latitude_deg(), "degrees north");
  (at / "longitude_deg").require(point.has_longitude_deg(), "degrees east");
  return checked_place(
      {point.latitude_deg(), point.longitude_deg(), given(point.has_height_m(), point.height_m())}, at);
}

Place read_projected(const v1::Projected& point, const ServedWorld& world, const RequestPath& at) {
  (at / "x").require(point.has_x(), "the easting");
  (at / "y").require(point.has_y(), "the northing");
  const std::string& crs = point.crs().empty() ? world.crs : point.crs();
  (at / "crs").require(!crs.empty(), "one such as \"EPSG:32631\", or set `crs` in the world file");
  const auto place = from_projected((at / "x").finite(point.x()), (at / "y").finite(point.y()), crs);
  return on_the_ground(place, place || check_crs(crs) ? at : at / "crs");
}

}  // namespace

Place read_position(const v1::Position& position, const ServedWorld& world, const RequestPath& at) {
  switch (position.form_case()) {
    case v1::Position::kGeocentric:
      return read_geocentric(position.geocentric(), at / "geocentric");
    case v1::Position::kGeodetic:
      return read_geodetic(position.geodetic(), at / "geodetic");
    case v1::Position::kProjected:
      return read_projected(position.projected(), world, at / "projected");
    case v1::Position::kMgrs:
      return on_the_ground(from_mgrs(position.mgrs()), at / "mgrs");
    case v1::Position::FORM_NOT_SET:
      break;
  }
  at.fail("missing; give a geodetic, geocentric, projected or mgrs position");
}

}  // namespace overland
