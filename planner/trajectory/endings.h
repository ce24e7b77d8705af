#pragma once

#include <optional>

#include "planner/smoothing/headings.h"

namespace overland {

// Anywhere in this will do as a goal.
struct GoalCircle {
  PlanePoint centre;
  double radius_m = 0;
};

// For a route that is one short segment off road, from a start that has a heading to a goal that has none:
// moves its end to where the shortest forward curve enters the circle, and asks for that curve's heading
// there.
void aim_at(const GoalCircle& circle, Route& route, Headings& headings, double turning_radius_m);

// Marks the horizon on a fitted curve: the first point past a length from which a plan can simply carry on.
// It is on the ground, away from junctions and manoeuvres. A curve that has no such point is not marked.
void mark_horizon(Route& curve, double length_m);

}  // namespace overland
