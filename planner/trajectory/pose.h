#pragma once

#include <span>

#include "planner/model/path.h"
#include "terrain/geo/coordinates.h"

namespace overland {

// Where an entity is, and how it sits on the ground.
struct GroundPose {
  Geocentric surface;  // On the ellipsoid.
  double height_m = 0;
  Geocentric forward;  // Of any length but zero, and about level.
  double grade = 0;
  double side_slope = 0;  // Rise over run towards the right.
};

// Sets each point's two positions, heading, pitch, roll and orientation.
void set_poses(std::span<const GroundPose> poses, std::span<PathPoint> points);

}  // namespace overland
