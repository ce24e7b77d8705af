#pragma once

#include <string>

#include "base/control.h"
#include "planner/costmap/route_section.h"

namespace overland {

// What a moving entity meets before it can stop.
struct Collision {
  Geocentric where;
  std::string detail;
};

// The way that a moving entity goes while it brakes to a stop: on along its road, by the straightest turn at
// each junction, or else straight on, or in the sharpest swerve that its speed allows. The request gives a
// heading and a speed, and its entity needs some distance to stop. `start` is where its route begins in the
// settings' plane. The result is fitted already.
tl::expected<RouteSection, Collision> run_out(const PlanRequest& request, const QuerySettings& settings,
                                              const Waypoint& start, const Control& control);

double stopping_distance_m(const Mobility& mobility, double speed_mps);

}  // namespace overland
