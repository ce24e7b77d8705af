#include "planner/trajectory/finish.h"

#include <cmath>

#include "planner/costmap/audit.h"
#include "planner/smoothing/polyline.h"
#include "planner/trajectory/clamp.h"

namespace overland {
namespace {

// The promise is 1.2, with a metre to spare for what clamping leaves out.
constexpr double kSlopeTolerance = 1.16;

// The prices of the legs as delivered. A metric may refuse one that it passed as part of a longer step, and
// that one is priced as level ground.
std::vector<SegmentPrice> price_segments(const Route& route, QueryContext& context) {
  std::vector<RouteSegment> segments(route.size() - 1);
  for (std::size_t i = 0; i < segments.size(); ++i) {
    segments[i] = segment_between(route[i], route[i + 1]);
    segments[i].rise_m = route[i + 1].height_m - route[i].height_m;
  }
  std::vector<SegmentPrice> prices = context.segments.price(segments, {});
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (!std::isfinite(prices[i].cost + prices[i].time_s)) {
      const double steps = distance(segments[i].from, segments[i].to) / context.grid.spacing_m();
      prices[i] = {steps * context.typical_step().cost, steps * context.typical_step().time_s};
    }
    const double turn =
        i == 0 ? 0 : turn_cost(segments[i - 1].from, segments[i].from, segments[i].to, context);
    prices[i].cost += std::isinf(turn) ? 0 : turn;
  }
  return prices;
}

std::vector<float> side_slopes(const Route& route, QueryContext& context) {
  constexpr double kHalfTrackM = 1;
  std::vector<PlanePoint> sides;
  sides.reserve(2 * route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    const std::size_t segment = std::min(i + 1, route.size() - 1);
    const PlanePoint aside =
        segment == 0 ? PlanePoint{}
                     : kHalfTrackM * to_the_right(unit(route[segment].at - route[segment - 1].at));
    sides.push_back(route[i].at - aside);
    sides.push_back(route[i].at + aside);
  }
  std::vector<float> slopes(sides.size());
  context.elevation.heights(sides, slopes);
  for (std::size_t i = 0; i < route.size(); ++i) {
    const auto slope = static_cast<float>((slopes[2 * i + 1] - slopes[2 * i]) / (2 * kHalfTrackM));
    slopes[i] = std::isnan(slope) ? 0 : slope;
  }
  return slopes;
}

std::vector<Station> stations_of(const Route& route, QueryContext& context) {
  const std::vector<SegmentPrice> prices = price_segments(route, context);
  const std::vector<float> slopes = side_slopes(route, context);
  std::vector<Station> stations(route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    const Waypoint& point = route[i];
    const std::size_t segment = route.size() == 1 ? 0 : std::min(i, route.size() - 2);
    const Waypoint& from = route[segment];
    const Waypoint& to = route[std::min(segment + 1, route.size() - 1)];
    const Way way =
        from.road != nullptr ? way_along(*from.road) : context.costmap.way_at(lerp(from.at, to.at, 0.5));
    stations[i] = {
        .surface = context.frame.to_surface(point.at),
        .height_m = point.height_m,
        .curvature = -point.curvature,
        .side_slope = way == Way::kOffRoad ? slopes[i] : 0,
        .slope_window_m = slope_window_m(context.costmap.tile_at(point.at).cell),
        .tight_turn = point.tight_turn,
        .control_point = point.control_point || i == 0 || i + 1 == route.size() || way != stations[i - 1].way,
        .way = way};
    if (i < prices.size()) {
      stations[i].grade =
          from.road != nullptr ? from.grade : (to.height_m - from.height_m) / distance(from.at, to.at);
      stations[i].cost = prices[i].cost;
      stations[i].time_s = prices[i].time_s;
    }
  }
  return stations;
}

}  // namespace

Finished finish(const Route& smooth, const Headings& headings, QueryContext& context,
                const Control& control) {
  const Route drivable = fit_turns(smooth, headings, context, control);
  const Route clamped = clamp_to_ground(drivable, context, control);
  return {stations_of(clamped, context), keeps_slope_limits(drivable, kSlopeTolerance, context)};
}

}  // namespace overland
