#pragma once

#include <cstddef>
#include <cstdint>

#include "planner/guide/guide.h"
#include "planner/plan.h"

namespace overland {

// Those who make a request for alternatives keep it within these.
constexpr std::uint32_t kMaxAlternatives = 3;
constexpr std::size_t kMaxViaPointsWithAlternatives = 25;

// Adds up to `request.max_alternatives` other routes to what plan_route() or plan_on_timetable() gave for a
// request, if it found a route. Each is finished as any route is, so it keeps every promise. Nothing else of
// the result changes but its counts of work, unless the plan is interrupted. They repeat bit for bit,
// whatever `prepared` gives. Throws Failure.
void add_alternatives(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                      const Control& control, const PreparedSource& prepared, PlanResult& result);

}  // namespace overland
