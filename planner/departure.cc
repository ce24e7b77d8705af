#include "planner/departure.h"

#include <limits>

#include "planner/escape.h"
#include "planner/search/flood.h"

namespace overland {
namespace {

// The nearest exit may lead nowhere, as into a hole in the zone. Then the next nearest outside that is
// tried.
Departure escape_and_cross(Ground& ground, const Escape& escape, const End& start, Crossing crossing,
                           const Cross& cross, Effort& effort) {
  constexpr int kMostExits = 4;
  Answer answer{.outcome = Outcome::kStartBlocked,
                .detail = "The start lies in a closed zone, with no passable way out.",
                .where = start.point.at};
  std::optional<Stretch> taken;
  Flood dead_ends(ground, Role::kStart, effort);
  const auto is_new = [&](const End& exit) { return !dead_ends.has_reached(exit.links); };
  for (int exits = 0; exits < kMostExits; ++exits) {
    std::optional<Escape::WayOut> way_out = escape.find(start, is_new, effort);
    if (!way_out) {
      break;
    }
    crossing.start = way_out->exit;
    answer = cross(crossing);
    if (!answer.best.route.empty()) {
      answer.best.cost += way_out->cost;
      taken = std::move(way_out->stretch);
    }
    dead_ends.pour(crossing.start.links);
    if (answer.outcome != Outcome::kUnreachable ||
        !dead_ends.runs_dry_within(std::numeric_limits<std::uint64_t>::max())) {
      break;
    }
  }
  return {std::move(answer), std::move(taken)};
}

}  // namespace

Departure depart(Ground& ground, const MetricRegistry& metrics, const PlanRequest& request, Crossing crossing,
                 const Cross& cross, Effort& effort) {
  const PlanePoint asked = ground.frame.to_plane(to_surface(request.start.geodetic()));
  const std::optional<Escape> escape = Escape::from(asked, ground, metrics, request.mover);
  auto start = locate(escape ? escape->inside() : ground, request.start, Role::kStart, crossing.start_name,
                      request.search.snap_radius_m, effort.control());
  if (!start) {
    return {start.error()};
  }
  if (escape && ground.is_shut({start->point.at, start->point.at})) {
    Departure departure = escape_and_cross(ground, *escape, *start, crossing, cross, effort);
    if (effort.is_spent() && departure.answer.outcome == Outcome::kStartBlocked) {
      departure.answer = budget_spent(request.search, start->point.at);
    }
    return departure;
  }
  crossing.start =
      escape ? end_at(ground, start->point.at, start->point.height_m, Role::kStart) : std::move(*start);
  if (crossing.start.point.at != asked) {
    crossing.asked_start = asked;
  }
  if (request.start_heading_deg) {
    crossing.start_heading = ground.frame.direction(asked, *request.start_heading_deg);
  }
  return {cross(crossing)};
}

double offset_m(const Place& asked, Geocentric reached) {
  const double gap_m = distance(to_surface(asked.geodetic()), reached);
  return gap_m < 2 * kTouchM ? 0 : gap_m;
}

}  // namespace overland
