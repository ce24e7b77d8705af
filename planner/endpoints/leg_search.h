#pragma once

#include <optional>
#include <string>

#include "planner/endpoints/leg_result.h"
#include "planner/model/request.h"
#include "planner/search/budget.h"
#include "planner/search/guided.h"

namespace overland {

// From one stop of a route to the next.
struct LegQuery {
  Place start;
  Place goal;
  std::optional<double> start_heading_deg;
  std::optional<double> goal_heading_deg;
  double goal_radius_m = 0;
  bool starts_at_rest = false;
  bool starts_at_via_point = false;  // Then the start is where the leg before ended, and does not move.
  std::string start_name = "the start";
  std::string goal_name = "the goal";
  SearchOptions options;
  std::optional<Guide> guide;    // In the context's plane.
  bool makes_own_guide = false;  // If none is given.
  std::size_t leg = 0;           // Which of the route's.
};

// The options by which its start is resolved.
SearchOptions options_for_start(const LegQuery& query);

// Resolves both endpoints and finds the cheapest route between them with A*, or explains why there is none.
LegResult search_leg(QueryContext& context, const LegQuery& query, SearchBudget& budget);

}  // namespace overland
