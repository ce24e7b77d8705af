#pragma once

#include <optional>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"
#include "planner/smoothing/headings.h"

namespace overland {

// Rounds a route's corners to the entity's turning radius. Where an arc does not fit, the stretch round the
// corner is driven another way; where no forward curve is found, a vehicle that can reverse does so.
// Failing that too, the corner stays and is marked a tight turn.
Route fit_turns(const Route& route, const Headings& headings, QueryContext& context, const Control& control);

}  // namespace overland
