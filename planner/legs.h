#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "planner/endpoints/leg_search.h"
#include "planner/plan.h"

namespace overland {

struct SearchedLeg {
  std::shared_ptr<QueryContext> context;  // The result lies in this context's plane.
  LegResult result;
  bool keeps_to_roads = false;  // Then no shortcut is looked for.
};

struct SmoothRoute {
  PlanResult result;                   // With no path yet.
  std::vector<RouteSection> sections;  // Empty unless the outcome is found or partial.
};

// Searches from each stop to the next, and smooths each leg as it is found.
SmoothRoute search_and_smooth(const PlanRequest& request, const Permissions& permissions,
                              const Router& router, SearchBudget& budget);

// A route is planned this far past its horizon, so that what lies beyond sets the curve and the speed there.
double look_ahead_m(const Mobility& mobility);
std::string horizon_detail(double horizon_m);

// How long a route on the lattice must be to reach a horizon once it is smoothed.
double lattice_length_m(double horizon_m, double node_spacing_m);

// How far an end of a path lies from the place that was asked for.
double offset_m(const Place& asked, Geocentric reached);

// Where a waypoint is, with its height if that is what tells its level.
Place place_of(const Waypoint& point, const Frame& frame);

}  // namespace overland
