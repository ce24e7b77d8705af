#pragma once

#include <optional>
#include <vector>

#include "planner/costmap/route_section.h"
#include "planner/trajectory/finish.h"

namespace overland {

struct FinishedLegs {
  std::vector<std::vector<Station>> legs;  // Meaningless if there are faults.
  std::vector<Fault> faults;
};

// Finishes smoothed sections that follow one another, so that each leaves with the heading that the last
// arrived with. Headings are degrees from true north.
FinishedLegs fit_turns_and_clamp(std::vector<RouteSection> sections, std::optional<double> start_heading_deg,
                                 std::optional<double> goal_heading_deg, const Control& control);

}  // namespace overland
