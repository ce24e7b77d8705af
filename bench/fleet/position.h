#pragma once

#include "overland/v1/position.pb.h"
#include "terrain/geo/coordinates.h"

namespace overland::bench {

inline v1::Position position_of(Geodetic place) {
  v1::Position position;
  position.mutable_geodetic()->set_latitude_deg(place.latitude_deg);
  position.mutable_geodetic()->set_longitude_deg(place.longitude_deg);
  return position;
}

}  // namespace overland::bench
