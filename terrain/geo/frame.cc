#include "terrain/geo/frame.h"

#include <cmath>

namespace overland {
namespace {

constexpr double kEquatorialRadiusM = 6378137;
constexpr double kPolarRadiusM = kEquatorialRadiusM * kAxisRatio;

// Scales the ellipsoid to the unit sphere.
Geocentric to_unit_sphere(Geocentric p) {
  return {p.x / kEquatorialRadiusM, p.y / kEquatorialRadiusM, p.z / kPolarRadiusM};
}

double degrees_from_north(double east, double north) {
  return std::fmod(std::atan2(east, north) / kRadiansPerDegree + 360, 360);
}

}  // namespace

Frame::Frame(Geodetic origin, double bearing_deg)
    : bearing_deg_(bearing_deg), origin_(overland::to_surface(origin)) {
  const double latitude = origin.latitude_deg * kRadiansPerDegree;
  const double longitude = origin.longitude_deg * kRadiansPerDegree;
  const double bearing = bearing_deg * kRadiansPerDegree;
  const Geocentric east{-std::sin(longitude), std::cos(longitude), 0};
  const Geocentric outwards{std::cos(longitude), std::sin(longitude), 0};
  const Geocentric polar{0, 0, 1};
  const Geocentric north = std::cos(latitude) * polar - std::sin(latitude) * outwards;
  up_ = std::sin(latitude) * polar + std::cos(latitude) * outwards;
  x_axis_ = std::cos(bearing) * east - std::sin(bearing) * north;
  y_axis_ = std::sin(bearing) * east + std::cos(bearing) * north;
}

Geocentric Frame::to_surface(PlanePoint point) const {
  const Geocentric in_plane = origin_ + point.x * x_axis_ + point.y * y_axis_;
  const Geocentric p = to_unit_sphere(in_plane);
  const Geocentric n = to_unit_sphere(up_);
  // The nearer root of |p - drop n| = 1, in the form that does not cancel.
  const double excess = dot(p, p) - 1;
  const double drop = excess / (dot(p, n) + std::sqrt(dot(p, n) * dot(p, n) - dot(n, n) * excess));
  return in_plane - drop * up_;
}

double Frame::heading_deg(PlanePoint point, PlanePoint direction) const {
  const Frame local(to_geodetic(to_surface(point)), 0);
  const PlanePoint ahead = local.to_plane(to_surface(point + (1 / length(direction)) * direction));
  return degrees_from_north(ahead.x, ahead.y);
}

PlanePoint Frame::direction(PlanePoint point, double heading_deg) const {
  const Geocentric ahead = Frame(to_geodetic(to_surface(point)), heading_deg).y_axis();
  const PlanePoint seen{dot(ahead, x_axis_), dot(ahead, y_axis_)};
  return (1 / length(seen)) * seen;
}

double bearing_deg(Geodetic from, Geodetic to) {
  const PlanePoint seen = Frame(from, 0).to_plane(to_surface(to));
  return degrees_from_north(seen.x, seen.y);
}

}  // namespace overland
