#pragma once

#include <vector>

#include "planner/smoothing/curves.h"

namespace overland {

// Curves between two poses for a vehicle that can reverse. J. A. Reeds and L. A. Shepp showed the shortest of
// all to be among these.
std::vector<Curve> reeds_shepp_curves(const Pose& from, const Pose& to, double radius_m);

}  // namespace overland
