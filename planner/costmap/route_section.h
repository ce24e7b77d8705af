#pragma once

#include <memory>

#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

// A part of a route, in a plane of its own: from one stop to the next, or out of a closed zone.
struct RouteSection {
  QuerySettings settings;
  std::shared_ptr<QueryContext> context;  // Made from those settings. Null once freed to save memory.
  Route route;
  bool escaping = false;           // Out of a closed zone.
  bool runs_out = false;           // Along the way that a moving entity needs to stop in.
  double penalties = 0;            // Those of its waypoints, as the search found them.
  std::vector<Route> from_behind;  // See routes_from_behind.

  // Whether the next section, if any, continues the same leg of the path.
  bool leads_in() const { return escaping || runs_out; }
};

}  // namespace overland
