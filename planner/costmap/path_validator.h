#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "base/control.h"
#include "planner/costmap/query_context.h"

namespace overland {

// From one point of a finished path to the next.
struct PathSegment {
  PlaneSegment segment;
  Way way = Way::kOffRoad;
};

struct Obstruction {
  std::size_t part = 0;
  double fraction = 0;  // Of the way along it.
  std::string why;      // To follow "the path": "enters a closed zone".
};

// The first thing on a finished path that breaks what a path promises the ground's mover. It allows a little
// more than finishing does, so that a path passes under the rules that it was made by, in any plane.
std::optional<Obstruction> first_obstruction(std::span<const PathSegment> path, QueryContext& context,
                                             const Control& control);

}  // namespace overland
