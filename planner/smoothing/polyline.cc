#include "planner/smoothing/polyline.h"

#include <cmath>

namespace overland {

Polyline price_route(const Route& route, QueryContext& context) {
  std::vector<RouteSegment> segments;
  segments.reserve(route.size());
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    segments.push_back(segment_between(route[i], route[i + 1]));
  }
  // The search has passed these segments, so slope limits are not applied again. They are cut into other
  // steps here, so the metric may still refuse one. That one is made so costly that any shortcut replaces it.
  constexpr double kRefusedInSteps = 1000;
  const std::vector<SegmentPrice> prices = context.segments.price(segments, {});
  Polyline corners(route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    corners[i] = {route[i]};
    if (i < segments.size()) {
      corners[i].cost = std::isinf(prices[i].cost) ? kRefusedInSteps * context.segments.typical_step().cost
                                                   : prices[i].cost;
    }
  }
  return corners;
}

double total_cost(std::span<const Corner> corners, QueryContext& context) {
  double total = 0;
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    total += corners[i].cost +
             (i == 0 ? 0 : turn_cost(corners[i - 1].at, corners[i].at, corners[i + 1].at, context));
  }
  return total;
}

double turn_cost(PlanePoint before, PlanePoint at, PlanePoint after, QueryContext& context) {
  return context.steps.charges_turns() ? context.steps.turn_cost(turn_between(at - before, after - at)) : 0;
}

}  // namespace overland
