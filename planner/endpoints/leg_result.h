#pragma once

#include <optional>
#include <string>

#include "planner/costmap/route_section.h"
#include "planner/model/result.h"
#include "planner/search/endpoint.h"

namespace overland {

// A leg's route on the lattice, or why there is none; with a partial route, both.
struct LegResult {
  Outcome outcome = Outcome::kFound;
  PartialReason partial_reason = PartialReason::kNone;
  std::string detail;
  PlanePoint where;                    // The place that `detail` speaks of.
  PricedRoute best;                    // Its cost includes the escape's.
  std::optional<RouteSection> escape;  // Out of the closed zones that hold the start, to where `best` begins.
  // Slopes enclose an endpoint or force long switchbacks, and a lattice with more directions may do better.
  bool needs_more_directions = false;
};

}  // namespace overland
