#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "planner/costmap/route_section.h"
#include "planner/search/reachability.h"

namespace overland {

// The ways out of the closed zones that hold a start. Each exit becomes one of the start's access edges, so
// it is the search for the route that chooses among them.
class ZoneEscape {
 public:
  // Null unless a closed zone holds the point. The references must outlive the result.
  static std::unique_ptr<ZoneEscape> from(PlanePoint start, QueryContext& outside, SearchBudget& budget);

  ZoneEscape(QueryContext& outside, Permissions lifted, SearchBudget& budget);

  // A context like the one outside, but with those zones lifted.
  QueryContext& inside() const { return *inside_; }

  // Where the escape begins. Call it once, before the rest.
  void start_at(const Waypoint& start);

  // The nearest exit that `is_wanted` agrees to, and others that are hardly further. Each costs what the way
  // to it does.
  std::vector<AccessEdge> find_exits(const std::function<bool(const AccessEdge&)>& is_wanted);

  // The way out for a route that begins at an exit. It ends just outside the zones, and the route is
  // changed to begin there.
  RouteSection lead_to(Route& onward);

 private:
  std::optional<AccessEdge> next_exit();

  QueryContext& outside_;
  std::shared_ptr<QueryContext> inside_;
  std::unique_ptr<QueryContext> by_length_;
  SearchBudget& budget_;
  ReachabilitySearch search_;
  Endpoint start_;
  std::deque<AccessEdge> passed_over_;  // Nearest first.
  std::vector<AccessEdge> exits_;
};

}  // namespace overland
