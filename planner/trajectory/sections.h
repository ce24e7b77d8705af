#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "planner/trajectory/finish.h"

namespace overland {

// A smoothed part of a route in a plane of its own: between two stops, or out of a closed zone.
struct RouteSection {
  std::shared_ptr<const Mover> mover;  // Set if the ground's is not the request's.
  std::shared_ptr<QueryContext> context;
  std::shared_ptr<const QueryContext>
      found_on;  // Set if that is another ground, whose added roads the route may follow.
  Route route;
  bool escaping = false;  // Then the next stretch, if any, continues the same leg of the path.
};

struct FinishedLegs {
  std::vector<std::vector<Station>> legs;
  bool keeps_slope_limits = true;
};

// Finishes stretches that follow one another, so that each leaves with the heading that the last arrived
// with. Headings are degrees from true north.
FinishedLegs finish_sections(std::span<const RouteSection> sections, std::optional<double> start_heading_deg,
                             std::optional<double> goal_heading_deg, const Control& control);

}  // namespace overland
