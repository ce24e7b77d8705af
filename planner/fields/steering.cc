#include "planner/fields/steering.h"

#include "planner/fields/journey.h"
#include "planner/finish/polyline.h"

namespace overland {
namespace {

// Steering looks this many node spacings ahead, which takes the grid's zigzag out of its headings.
constexpr double kLookAheadSteps = 4;

// A corner nearer than this has been reached.
constexpr double kReachedM = 0.25;

// The furthest corner of a route that can be made for in a straight line, at no more cost.
PlanePoint aim_along(const Route& route, Ground& ground) {
  const PlanePoint here = route.front().at;
  std::size_t first = 0;
  while (first + 1 < route.size() && distance(route[first].at, here) < kReachedM) {
    ++first;
  }
  std::size_t last = first;
  while (first > 0 && route[first - 1].line == nullptr && last + 1 < route.size() &&
         route[last].line == nullptr) {
    ++last;
  }
  if (last == first) {
    return route[first].at;
  }
  std::vector<Leg> legs;
  for (std::size_t to = first; to <= last; ++to) {
    legs.push_back({to == first ? here : route[to - 1].at, route[to].at});
    legs.push_back({here, route[to].at});
  }
  const std::vector<LegPrice> prices = ground.legs.price(legs, ground.slope_limits);
  PlanePoint aim = route[first].at;
  double along_cost = prices.front().cost;
  for (std::size_t i = 2; i < legs.size(); i += 2) {
    along_cost += prices[i].cost;
    if (prices[i + 1].cost < along_cost * (1 + 1e-4) && is_clear(here, legs[i].to, ground)) {
      aim = legs[i].to;
    }
  }
  return aim;
}

Steering steer_along(const Journey& journey, const Place& start, Ground& ground) {
  const auto& [answer, escape] = journey.departure;
  if (answer.outcome != Outcome::kFound) {
    return {.outcome = answer.outcome};
  }
  const bool is_escaping = escape && escape->route.size() > 1;
  const Route& route = is_escaping ? escape->route : answer.best.route;
  const PlanePoint here = ground.frame.to_plane(to_surface(start.geodetic()));
  // An entity on blocked ground first makes for where its start was moved to.
  const bool is_moved = distance(here, route.front().at) >= kReachedM;
  const PlanePoint aim =
      is_moved ? route.front().at : aim_along(route, is_escaping ? *escape->ground : ground);
  const double distance_m = distance(here, aim) < kReachedM ? 0 : distance(here, aim);
  return {.remaining_cost = answer.best.cost,
          .heading_deg = distance_m == 0 ? 0 : ground.frame.heading_deg(here, aim - here),
          .distance_m = distance_m,
          .escaping = escape.has_value()};
}

}  // namespace

Steering steer(CostField& field, const FieldRequest& request, const Control& control) {
  Effort effort(control, kNoBudget);
  const JourneyLimits limits{.max_cost = request.max_cost.value_or(kUnlimited),
                             .length_m = kLookAheadSteps * field.grid().spacing_m(),
                             .on_either_level = true};
  if (const std::optional<Journey> journey = travel_plainly(field, request.start, limits, effort)) {
    return field.with_ground([&](Ground& ground) { return steer_along(*journey, request.start, ground); });
  }
  const std::shared_ptr<Ground> ground = field.borrow_ground();
  return steer_along(travel(field, *ground, request.start, limits, effort), request.start, *ground);
}

FieldCost cost_in_field(CostField& field, const Place& place, std::optional<double> max_cost,
                        const Control& control) {
  Effort effort(control, kNoBudget);
  const JourneyLimits limits{max_cost.value_or(kUnlimited), 0};
  std::optional<Journey> journey = travel_plainly(field, place, limits, effort);
  if (!journey) {
    journey = travel(field, *field.borrow_ground(), place, limits, effort);
  }
  return {journey->departure.answer.outcome, journey->departure.answer.best.cost};
}

}  // namespace overland
