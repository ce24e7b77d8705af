#pragma once

#include <cmath>

#include "terrain/geo/extent.h"
#include "terrain/geo/frame.h"

namespace overland {

inline Geodetic middle_of(const Extent& extent) {
  return {(extent.south_deg + extent.north_deg) / 2,
          std::remainder(extent.west_deg + extent.width_deg() / 2, 360)};
}

// Holds an extent, whose northern and southern sides are curved, in a plane at its middle with north up.
inline PlaneBox box_of(const Extent& extent, const Frame& frame) {
  PlaneBox box;
  for (const double latitude_deg : {extent.south_deg, extent.north_deg}) {
    for (const double share : {0.0, 0.5, 1.0}) {
      box =
          box.with(frame.to_plane(to_surface({latitude_deg, extent.west_deg + share * extent.width_deg()})));
    }
  }
  return box;
}

}  // namespace overland
