#include "planner/finish/polyline.h"

#include <cmath>

namespace overland {

Polyline price_route(const Route& route, Ground& ground) {
  std::vector<Leg> legs;
  legs.reserve(route.size());
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    legs.push_back(leg_between(route[i], route[i + 1]));
  }
  // The search has passed these legs. It reads side slopes at other points, so it is not overruled here.
  const std::vector<LegPrice> prices = ground.legs.price(legs, {});
  Polyline corners(route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    corners[i] = {route[i]};
    if (i < legs.size()) {
      corners[i].cost =
          std::isinf(prices[i].cost)
              ? ground.typical_step().cost * distance(legs[i].from, legs[i].to) / ground.grid.spacing_m()
              : prices[i].cost;
    }
  }
  return corners;
}

double total_cost(std::span<const Corner> corners, Ground& ground) {
  double total = 0;
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    total += corners[i].cost +
             (i == 0 ? 0 : turn_cost(corners[i - 1].at, corners[i].at, corners[i + 1].at, ground));
  }
  return total;
}

double turn_cost(PlanePoint before, PlanePoint at, PlanePoint after, Ground& ground) {
  return ground.steps.charges_turns() ? ground.steps.turn_cost(turn_between(at - before, after - at)) : 0;
}

bool is_clear(PlanePoint from, PlanePoint to, Ground& ground) {
  return ground.scenery.obstacle({from, to}) == nullptr && ground.scenery.area_at(from) == nullptr;
}

}  // namespace overland
