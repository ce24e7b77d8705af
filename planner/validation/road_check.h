#pragma once

#include <optional>
#include <span>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/validation/violation.h"

namespace overland {

// The first place where a path says that it is on a road, and takes one that is closed to the mover or is not
// there, or makes a banned turn. Throws Interrupted.
std::optional<Violation> first_road_violation(std::span<const PathSegment> path, QueryContext& context,
                                              const Control& control);

}  // namespace overland
