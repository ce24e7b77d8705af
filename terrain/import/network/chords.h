#pragma once

#include <algorithm>

#include "terrain/geo/coordinates.h"

namespace overland {

// Geometry of segments so short that their chords lie on the ground.

inline Geocentric lerp(Geocentric a, Geocentric b, double t) { return a + t * (b - a); }

// How far along a segment, from 0 to 1, its nearest point to `p` is.
inline double nearest_fraction(Geocentric from, Geocentric to, Geocentric p) {
  return std::clamp(dot(p - from, to - from) / dot(to - from, to - from), 0.0, 1.0);
}

inline double distance_to_segment(Geocentric from, Geocentric to, Geocentric p) {
  return distance(lerp(from, to, nearest_fraction(from, to, p)), p);
}

inline Geocentric on_surface(Geocentric point) { return to_surface(to_geodetic(point)); }

}  // namespace overland
