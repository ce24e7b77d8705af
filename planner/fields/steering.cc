#include "planner/fields/steering.h"

#include "planner/fields/field_route.h"

namespace overland {
namespace {

// Steering looks this many node spacings ahead, which takes the grid's zigzag out of its headings.
constexpr double kLookAheadSteps = 4;

// A corner nearer than this has been reached.
constexpr double kReachedM = 0.25;

// The furthest corner of a route that can be made for in a straight line, at no more cost.
PlanePoint aim_along(const Route& route, QueryContext& context) {
  const PlanePoint here = route.front().at;
  std::size_t first = 0;
  while (first + 1 < route.size() && distance(route[first].at, here) < kReachedM) {
    ++first;
  }
  std::size_t last = first;
  while (first > 0 && route[first - 1].road == nullptr && last + 1 < route.size() &&
         route[last].road == nullptr) {
    ++last;
  }
  if (last == first) {
    return route[first].at;
  }
  std::vector<RouteSegment> segments;
  for (std::size_t to = first; to <= last; ++to) {
    segments.push_back({to == first ? here : route[to - 1].at, route[to].at});
    segments.push_back({here, route[to].at});
  }
  const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
  PlanePoint aim = route[first].at;
  double along_cost = prices.front().cost;
  for (std::size_t i = 2; i < segments.size(); i += 2) {
    along_cost += prices[i].cost;
    if (prices[i + 1].cost < along_cost * (1 + 1e-4) && context.costmap.is_clear({here, segments[i].to})) {
      aim = segments[i].to;
    }
  }
  return aim;
}

Steering steer_along(const FieldLeg& leg, const Place& start, QueryContext& context) {
  const LegResult& result = leg.result;
  const std::optional<RouteSection>& escape = result.escape;
  if (result.outcome != Outcome::kFound) {
    return {.outcome = result.outcome};
  }
  const bool is_escaping = escape && escape->route.size() > 1;
  const Route& route = is_escaping ? escape->route : result.best.route;
  const PlanePoint here = context.frame.to_plane(to_surface(start.geodetic()));
  // An entity on blocked ground first makes for where its start was moved to.
  const bool is_moved = distance(here, route.front().at) >= kReachedM;
  const PlanePoint aim =
      is_moved ? route.front().at : aim_along(route, is_escaping ? *escape->context : context);
  const double distance_m = distance(here, aim) < kReachedM ? 0 : distance(here, aim);
  return {.remaining_cost = result.best.cost,
          .heading_deg = distance_m == 0 ? 0 : context.frame.heading_deg(here, aim - here),
          .distance_m = distance_m,
          .escaping = escape.has_value()};
}

}  // namespace

Steering steer(CostField& field, const FieldRequest& request, const Control& control) {
  SearchBudget budget(control, kNoBudget);
  const FieldLimits limits{.max_cost = request.max_cost.value_or(kUnlimited),
                           .length_m = kLookAheadSteps * field.grid().spacing_m(),
                           .on_either_level = true};
  if (const std::optional<FieldLeg> leg =
          look_up_plainly(field, request.start, request.start_heading_deg, limits, budget)) {
    return field.with_context(
        [&](QueryContext& context) { return steer_along(*leg, request.start, context); });
  }
  const std::shared_ptr<QueryContext> context = field.borrow_context();
  return steer_along(look_up(field, *context, request.start, request.start_heading_deg, limits, budget),
                     request.start, *context);
}

FieldCost cost_in_field(CostField& field, const Place& place, std::optional<double> max_cost,
                        const Control& control) {
  SearchBudget budget(control, kNoBudget);
  const FieldLimits limits{max_cost.value_or(kUnlimited), 0};
  std::optional<FieldLeg> leg = look_up_plainly(field, place, std::nullopt, limits, budget);
  if (!leg) {
    leg = look_up(field, *field.borrow_context(), place, std::nullopt, limits, budget);
  }
  return {leg->result.outcome, leg->result.best.cost};
}

}  // namespace overland
