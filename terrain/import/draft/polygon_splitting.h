#pragma once

#include <array>

#include "terrain/gis/areas.h"

namespace overland {

// Cuts an area, as rings filled even-odd, where one coordinate has a value. Gives the parts below and above.
// Their rings run along the cut only where the area does, since a planner takes every ring for a wall.
std::array<Rings, 2> split_polygon(Rings rings, double PlanePoint::* axis, double value);

}  // namespace overland
