#pragma once

#include <string>

#include "overland/metric.h"
#include "terrain/geo/plane.h"

namespace overland {

// From one point of a finished path to the next.
struct PathSegment {
  PlaneSegment segment;
  Way way = Way::kOffRoad;
  bool reversing = false;
};

// A place where a path breaks what it promises its mover.
struct Violation {
  std::size_t segment = 0;
  double fraction = 0;  // Of the way along it.
  std::string why;      // To follow "the path": "enters a closed zone".
};

// A path is sampled at other points when it is checked later, in another plane or from part way along. So the
// planner asks a little more of a path than it promises, and a later check a little less.
enum class Strictness : std::uint8_t { kPlanning, kChecking };

}  // namespace overland
