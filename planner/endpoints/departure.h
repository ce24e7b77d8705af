#pragma once

#include <functional>
#include <optional>

#include "planner/endpoints/leg_search.h"
#include "planner/trajectory/sections.h"

namespace overland {

// Finds the route on from a start that has been located.
using Cross = std::function<LegResult(const LegQuery&)>;

struct Departure {
  LegResult result;  // Its cost includes the escape's.
  std::optional<RouteSection>
      escape;  // Out of the closed zones that hold the start, to where the answer begins.
};

// Locates the request's start, leads it out of any closed zone, and has `cross` go on from there: more than
// once, if an exit leads nowhere. Fills in the start of `crossing`.
Departure depart(QueryContext& context, const MetricRegistry& metrics, const PlanRequest& request,
                 LegQuery query, const Cross& cross, SearchBudget& budget);

// How far an end of a path lies from the place that was asked for.
double offset_m(const Place& asked, Geocentric reached);

}  // namespace overland
