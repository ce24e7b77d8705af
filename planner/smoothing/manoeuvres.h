#pragma once

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/smoothing/headings.h"

namespace overland {

// Otherwise it turns on the spot.
inline bool makes_three_point_turns(const Mobility& mobility) {
  return mobility.max_reverse_speed_kmh > 0 && !mobility.tracked;
}

// Gives a fitted curve its reversing, for a vehicle that can reverse. It backs along a short stretch, and
// wherever that saves a loop at either end. Unless it can pivot, each tight turn becomes a three-point turn;
// or, if there is no room, it backs out to a place that has some. A tight turn that none of these serves
// stays as it is.
void add_manoeuvres(Route& curve, const Headings& headings, QueryContext& context, const Control& control);

}  // namespace overland
