#pragma once

#include "planner/planned_route.h"

namespace overland {

// Whether a request has windows, waits or a time to arrive by. plan_route heeds none of those.
bool needs_timetable(const PlanRequest& request);

// As plan_route, for such a request: it waits for a closure or goes round, whichever arrives first. The
// request has no horizon. Throws Failure.
PlanResult plan_on_timetable(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                             const Control& control = {}, const GuideSource& guides = {});

// The same for a route that was planned without heeding the windows. It waits, and never goes round. Throws
// Interrupted or Failure.
PlanResult put_on_timetable(PlannedRoute route, const MetricRegistry& metrics, const PlanRequest& request,
                            const Control& control);

// Whether a route's metric counts seconds, so that a wait adds to its cost.
bool costs_seconds(const PlannedRoute& route, const MetricRegistry& metrics);

}  // namespace overland
