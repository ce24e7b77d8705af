#pragma once

#include <cmath>
#include <numbers>

namespace overland {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;
constexpr double kAxisRatio = 1 - 1 / 298.257223563;  // WGS 84's polar radius over its equatorial one.

// WGS 84, with the height above the ellipsoid.
struct Geodetic {
  double latitude_deg = 0;
  double longitude_deg = 0;
  double height_m = 0;
};

// WGS 84 Earth-centred, Earth-fixed metres. Also a direction in those axes.
struct Geocentric {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Geocentric&, const Geocentric&) = default;
};

inline Geocentric operator+(Geocentric a, Geocentric b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Geocentric operator-(Geocentric a, Geocentric b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Geocentric operator*(double k, Geocentric a) { return {k * a.x, k * a.y, k * a.z}; }
inline double dot(Geocentric a, Geocentric b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Geocentric cross(Geocentric a, Geocentric b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double distance(Geocentric a, Geocentric b) { return std::sqrt(dot(a - b, a - b)); }

Geocentric to_geocentric(Geodetic point);
Geodetic to_geodetic(Geocentric point);

// The point of the ellipsoid under a place, whatever its height.
inline Geocentric to_surface(Geodetic point) {
  return to_geocentric({point.latitude_deg, point.longitude_deg, 0});
}

}  // namespace overland
