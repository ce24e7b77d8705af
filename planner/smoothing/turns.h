#pragma once

#include <optional>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

// Directions in the plane, of unit length. Unset: any.
struct Headings {
  std::optional<PlanePoint> start;
  std::optional<PlanePoint> goal;
  // The off-road route that led to the start. A turn through the fall line may lie half in each route.
  Route approach;
};

// Rounds a route's corners to the entity's turning radius. Where an arc does not fit, the stretch round the
// corner is driven another way; where no forward curve is found, the corner stays and is marked a tight turn.
Route fit_turns(const Route& route, const Headings& headings, QueryContext& context, const Control& control);

}  // namespace overland
