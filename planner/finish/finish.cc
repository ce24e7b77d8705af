#include "planner/finish/finish.h"

#include <cmath>

#include "planner/finish/audit.h"
#include "planner/finish/clamp.h"
#include "planner/finish/polyline.h"

namespace overland {
namespace {

// The promise is 1.2, with a metre to spare for what clamping leaves out.
constexpr double kSlopeTolerance = 1.16;

// The prices of the legs as delivered. A metric may refuse one that it passed as part of a longer step, and
// that one is priced as level ground.
std::vector<LegPrice> price_legs(const Route& route, Ground& ground) {
  std::vector<Leg> legs(route.size() - 1);
  for (std::size_t i = 0; i < legs.size(); ++i) {
    legs[i] = leg_between(route[i], route[i + 1]);
    legs[i].rise_m = route[i + 1].height_m - route[i].height_m;
  }
  std::vector<LegPrice> prices = ground.legs.price(legs, {});
  for (std::size_t i = 0; i < legs.size(); ++i) {
    if (!std::isfinite(prices[i].cost + prices[i].time_s)) {
      const double steps = distance(legs[i].from, legs[i].to) / ground.grid.spacing_m();
      prices[i] = {steps * ground.typical_step().cost, steps * ground.typical_step().time_s};
    }
    const double turn = i == 0 ? 0 : turn_cost(legs[i - 1].from, legs[i].from, legs[i].to, ground);
    prices[i].cost += std::isinf(turn) ? 0 : turn;
  }
  return prices;
}

std::vector<float> side_slopes(const Route& route, Ground& ground) {
  constexpr double kHalfTrackM = 1;
  std::vector<PlanePoint> sides;
  sides.reserve(2 * route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    const std::size_t leg = std::min(i + 1, route.size() - 1);
    const PlanePoint aside =
        leg == 0 ? PlanePoint{} : kHalfTrackM * to_the_right(unit(route[leg].at - route[leg - 1].at));
    sides.push_back(route[i].at - aside);
    sides.push_back(route[i].at + aside);
  }
  std::vector<float> slopes(sides.size());
  ground.relief.heights(sides, slopes);
  for (std::size_t i = 0; i < route.size(); ++i) {
    const auto slope = static_cast<float>((slopes[2 * i + 1] - slopes[2 * i]) / (2 * kHalfTrackM));
    slopes[i] = std::isnan(slope) ? 0 : slope;
  }
  return slopes;
}

std::vector<Station> stations_of(const Route& route, Ground& ground) {
  const std::vector<LegPrice> prices = price_legs(route, ground);
  const std::vector<float> slopes = side_slopes(route, ground);
  std::vector<Station> stations(route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    const Waypoint& point = route[i];
    const std::size_t leg = route.size() == 1 ? 0 : std::min(i, route.size() - 2);
    const Waypoint& from = route[leg];
    const Waypoint& to = route[std::min(leg + 1, route.size() - 1)];
    const Way way =
        from.line != nullptr ? way_along(*from.line) : ground.scenery.way_at(lerp(from.at, to.at, 0.5));
    stations[i] = {
        .surface = ground.frame.to_surface(point.at),
        .height_m = point.height_m,
        .curvature = -point.curvature,
        .side_slope = way == Way::kOffRoad ? slopes[i] : 0,
        .grade_stretch_m = slope_stretch_m(ground.scenery.block(point.at).cell),
        .tight_turn = point.tight_turn,
        .control_point = point.control_point || i == 0 || i + 1 == route.size() || way != stations[i - 1].way,
        .way = way};
    if (i < prices.size()) {
      stations[i].grade =
          from.line != nullptr ? from.grade : (to.height_m - from.height_m) / distance(from.at, to.at);
      stations[i].cost = prices[i].cost;
      stations[i].time_s = prices[i].time_s;
    }
  }
  return stations;
}

}  // namespace

Finished finish(const Route& smooth, const Headings& headings, Ground& ground, const Control& control) {
  const Route drivable = fit_turns(smooth, headings, ground, control);
  const Route clamped = clamp_to_ground(drivable, ground, control);
  return {stations_of(clamped, ground), keeps_slope_limits(drivable, kSlopeTolerance, ground)};
}

}  // namespace overland
