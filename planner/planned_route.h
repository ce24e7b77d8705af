#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "planner/costmap/permissions.h"
#include "planner/plan.h"
#include "planner/trajectory/trajectory.h"

namespace overland {

// A plan with the stations that its path was made from, so that it can be timed again.
struct PlannedRoute {
  PlanResult result;
  std::vector<std::vector<Station>> legs;  // Empty if there is no path.
  std::optional<Permissions> permissions;  // They own the added roads that stations point to.
};

// Gives a mover's prepared guide, or null (see PreparedSource). May be empty.
using GuideSource = std::function<const PreparedGuide*(const Mover&)>;

// As plan_route, but throws Failure.
PlannedRoute plan_stations(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                           const Control& control, const GuideSource& guides = {});

// As plan_with, but throws Failure.
PlannedRoute plan_stations_with(const Router& router, const PlanRequest& request,
                                const Permissions& permissions, const Control& control);

EndStates end_states(const PlanRequest& request, Outcome outcome, bool ends_at_horizon = false);

}  // namespace overland
