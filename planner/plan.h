#pragma once

#include "planner/control.h"
#include "planner/metrics/registry.h"
#include "planner/request.h"
#include "planner/result.h"
#include "terrain/error.h"
#include "terrain/world.h"

namespace overland {

// Plans one route. The request's numbers must be finite and within their stated ranges.
// "No route" is an outcome; an unknown metric, a leg longer than kFarthestGoalM or a failed read is an error.
// Thread-safe. The same world and request give the same result, bit for bit.
Expected<PlanResult> plan_route(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                                const Control& control = {});

}  // namespace overland
