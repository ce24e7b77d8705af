#pragma once

#include "base/control.h"
#include "base/error.h"
#include "planner/metrics/registry.h"
#include "planner/model/request.h"
#include "planner/model/result.h"
#include "terrain/world.h"

namespace overland {

class PreparedGuide;

// Plans one route. The request's numbers must be finite and within their stated ranges.
// "No route" is an outcome; an unknown metric, a leg longer than kFarthestGoalM or a failed read is an error.
// Thread-safe. The same world and request give the same path, bit for bit, whatever `prepared` gives (see
// PreparedSource).
Expected<PlanResult> plan_route(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                                const Control& control = {},
                                const std::function<const PreparedGuide*()>& prepared = {});

class Permissions;
class SearchBudget;
struct LegQuery;
struct SearchedLeg;

// Finds one leg's route on a lattice. This is all that differs between MakePath, a field and a horizon.
using Router = std::function<SearchedLeg(const LegQuery&, const Permissions&, SearchBudget&)>;

// The same, with another router. The permissions stand in for the request's mover.
Expected<PlanResult> plan_with(const Router& router, const PlanRequest& request,
                               const Permissions& permissions, const Control& control);

}  // namespace overland
