#include "planner/endpoints/departure.h"

#include <limits>

#include "planner/endpoints/escape.h"
#include "planner/search/reachability.h"

namespace overland {
namespace {

// The nearest exit may lead nowhere, as into a hole in the zone. Then the next nearest outside that is
// tried.
Departure escape_and_cross(QueryContext& context, const Escape& escape, const Endpoint& start, LegQuery query,
                           const Cross& cross, SearchBudget& budget) {
  constexpr int kMostExits = 4;
  LegResult result{.outcome = Outcome::kStartBlocked,
                   .detail = "The start lies in a closed zone, with no passable way out.",
                   .where = start.point.at};
  std::optional<RouteSection> taken;
  ReachabilitySearch dead_ends(context, EndpointRole::kStart, budget);
  const auto is_new = [&](const Endpoint& exit) { return !dead_ends.has_reached(exit.access_edges); };
  for (int exits = 0; exits < kMostExits; ++exits) {
    std::optional<Escape::WayOut> way_out = escape.find(start, is_new, budget);
    if (!way_out) {
      break;
    }
    query.start = way_out->exit;
    result = cross(query);
    if (!result.best.route.empty()) {
      result.best.cost += way_out->cost;
      taken = std::move(way_out->section);
    }
    dead_ends.add_seeds(query.start.access_edges);
    if (result.outcome != Outcome::kUnreachable ||
        !dead_ends.exhausts_within(std::numeric_limits<std::uint64_t>::max())) {
      break;
    }
  }
  return {std::move(result), std::move(taken)};
}

}  // namespace

Departure depart(QueryContext& context, const MetricRegistry& metrics, const PlanRequest& request,
                 LegQuery query, const Cross& cross, SearchBudget& budget) {
  const PlanePoint asked = context.frame.to_plane(to_surface(request.start.geodetic()));
  const std::optional<Escape> escape = Escape::from(asked, context, metrics, request.mover);
  auto start = locate(escape ? escape->inside() : context, request.start, EndpointRole::kStart,
                      query.start_name, request.search.snap_radius_m, budget.control());
  if (!start) {
    return {start.error()};
  }
  if (escape && context.is_closed({start->point.at, start->point.at})) {
    Departure departure = escape_and_cross(context, *escape, *start, query, cross, budget);
    if (budget.is_spent() && departure.result.outcome == Outcome::kStartBlocked) {
      departure.result = budget_spent(request.search, start->point.at);
    }
    return departure;
  }
  query.start = escape ? endpoint_at(context, start->point.at, start->point.height_m, EndpointRole::kStart)
                       : std::move(*start);
  if (query.start.point.at != asked) {
    query.asked_start = asked;
  }
  if (request.start_heading_deg) {
    query.start_heading = context.frame.direction(asked, *request.start_heading_deg);
  }
  return {cross(query)};
}

double offset_m(const Place& asked, Geocentric reached) {
  const double gap_m = distance(to_surface(asked.geodetic()), reached);
  return gap_m < 2 * kTouchM ? 0 : gap_m;
}

}  // namespace overland
