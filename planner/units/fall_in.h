#pragma once

#include "planner/units/pace.h"
#include "planner/units/track.h"
#include "planner/units/unit_route.h"

namespace overland {

// The distance along the route at which members that start where they stand all join it: a little past the
// foremost of those that stand near it, and at least `least_m` along.
double joining_place_m(const Unit& unit, const Course& route, const Pace& pace, double least_m,
                       const Mobility& weakest, const World& world);

// A member's way from where it stands to its track, which it joins heading along it. It keeps clear of the
// members that are to follow, since they may still be standing. Throws Failure or Interrupted.
PlannedRoute plan_lead_in(const Unit& unit, std::size_t member, const Track& track, double join_m,
                          const Mover& weakest, const Theatre& theatre);

}  // namespace overland
