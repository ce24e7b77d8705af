#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "planner/model/request.h"
#include "planner/model/result.h"
#include "planner/search/budget.h"
#include "planner/search/endpoint.h"

namespace overland {

// From one place to the next.
struct LegQuery {
  Endpoint start;
  Place goal;
  double goal_radius_m = 0;
  std::string start_name;  // "the start", "via point 2"
  std::string goal_name;
  std::optional<PlanePoint> asked_start;  // Set if `start` was moved from there, and may be moved again.
  PlanePoint start_heading;               // Zero if there is none.
};

// A route, or why there is none; with a partial route, both.
struct LegResult {
  Outcome outcome = Outcome::kFound;
  PartialReason partial_reason = PartialReason::kNone;
  std::string detail;
  PlanePoint where;
  PricedRoute best;
};

LegResult budget_spent(const SearchOptions& options, PlanePoint where);
std::string off_terrain(const World& world, const Place& place, const std::string& name);

// The end that a place stands for: itself or, if it is blocked, the nearest open ground.
tl::expected<Endpoint, LegResult> locate(QueryContext& context, const Place& place, EndpointRole role,
                                         const std::string& name, double snap_radius_m,
                                         const Control& control);

// Finds the route. An end that proves to be walled in gets two more chances: one that was moved is moved
// again, and if the options leave the node spacing open, it is led out across finer ground.
LegResult find_route(QueryContext& context, LegQuery query, const SearchOptions& options,
                     SearchBudget& budget);

}  // namespace overland
