#pragma once

#include <cstdint>
#include <optional>

#include "base/control.h"
#include "base/error.h"
#include "planner/fields/cache.h"
#include "planner/model/request.h"
#include "planner/model/result.h"

namespace overland {

// One entity's use of a field.
struct FieldRequest {
  Place start;
  std::optional<double> start_heading_deg;
  std::optional<double> goal_heading_deg;
  std::optional<double> max_cost;
  std::optional<double> horizon_m;  // The path stops, as a partial one, soon after this length.
  PathOptions path;
  std::optional<double> start_speed_mps;  // For these three, see PlanRequest.
  bool start_reversing = false;
  double goal_speed_mps = 0;
};

struct FieldRoute {
  PlanResult plan;
  std::optional<std::uint32_t> goal;  // Into the definition's goals, if the path reaches one.
};

// These are thread-safe, and give the same for the same world, definition and request.

// A finished route that keeps all that plan_route promises. The field must be a backward one.
Expected<FieldRoute> follow_field(CostField& field, const FieldRequest& request, const Control& control = {});

// The route as far as the request's horizon, on the lattice of the goal's field. Each such path ends nearer
// the goal than it began, by that lattice's costs, so one after another they arrive. The request has no via
// points, and of its search options only the node spacing and the snap radius are read.
Expected<PlanResult> plan_to_horizon(FieldCache& fields, const FieldWorld& world, const PlanRequest& request,
                                     const Control& control = {});

}  // namespace overland
