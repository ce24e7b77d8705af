#pragma once

#include <optional>
#include <vector>

#include "planner/costmap/route_section.h"
#include "planner/model/request.h"
#include "planner/trajectory/finish.h"

namespace overland {

struct FinishedLegs {
  std::vector<std::vector<Station>> legs;  // Meaningless if there are faults.
  std::vector<Fault> faults;
  bool ends_at_horizon = false;  // Then the last leg is what lies beyond it.
};

// Finishes smoothed sections that follow one another, so that each leaves with the heading that the last
// arrived with. The request gives the first heading and, if the route `arrives`, the last.
FinishedLegs fit_turns_and_clamp(std::vector<RouteSection> sections, const PlanRequest& request, bool arrives,
                                 const Control& control);

}  // namespace overland
