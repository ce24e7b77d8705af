#pragma once

#include "planner/costmap/roads.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {

// One direction of a road.
struct DirectedRoad {
  RoadSegment road;
  bool forward = true;

  bool is_open() const { return forward ? road.forward : road.backward; }
  const RoadNode& entry() const { return forward ? road.from : road.to; }
  const RoadNode& exit() const { return forward ? road.to : road.from; }
  PlanePoint along() const { return unit(exit().at - entry().at); }
  float grade() const { return forward ? road.grade : -road.grade; }
};

}  // namespace overland
