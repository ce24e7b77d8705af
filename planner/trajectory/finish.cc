#include "planner/trajectory/finish.h"

#include <cmath>

#include "planner/smoothing/carry_on.h"
#include "planner/smoothing/polyline.h"
#include "planner/trajectory/clamp.h"
#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// The prices of the segments as delivered. Clamping cuts a segment where the ground bends, and a metric may
// refuse a part of one that it accepted whole. Such a part takes its share of the whole's price.
std::vector<SegmentPrice> price_segments(const Route& clamped, const Route& whole, QueryContext& context,
                                         bool& any_refused) {
  std::vector<RouteSegment> segments(clamped.size() - 1);
  for (std::size_t i = 0; i < segments.size(); ++i) {
    segments[i] = segment_between(clamped[i], clamped[i + 1]);
    segments[i].rise_m = clamped[i + 1].height_m - clamped[i].height_m;
  }
  std::vector<SegmentPrice> prices = context.segments.price(segments, {});
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (!std::isfinite(prices[i].cost + prices[i].time_s)) {
      any_refused = true;
      const RouteSegment source = segment_between(whole[clamped[i].cut_from], whole[clamped[i].cut_from + 1]);
      const SegmentPrice price = context.segments.price({&source, 1}, {}).front();
      const double share = distance(segments[i].from, segments[i].to) / distance(source.from, source.to);
      prices[i] = {share * price.cost, share * price.time_s};
    }
    const double turn =
        i == 0 ? 0 : turn_cost(segments[i - 1].from, segments[i].from, segments[i].to, context);
    prices[i].cost += std::isinf(turn) ? 0 : turn;
  }
  return prices;
}

std::vector<float> side_slopes(const Route& route, QueryContext& context) {
  std::vector<PlanePoint> sides;
  sides.reserve(2 * route.size());
  for (std::size_t i = 0; i < route.size(); ++i) {
    const std::size_t segment = std::min(i + 1, route.size() - 1);
    const PlanePoint aside =
        segment == 0 ? PlanePoint{}
                     : kTrackWidthM / 2 * to_the_right(unit(route[segment].at - route[segment - 1].at));
    sides.push_back(route[i].at - aside);
    sides.push_back(route[i].at + aside);
  }
  std::vector<float> slopes(route.size());
  context.slopes.side_slopes(sides, slopes);
  return slopes;
}

std::vector<Station> stations_of(const Route& route, std::span<const SegmentPrice> prices,
                                 QueryContext& context) {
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
        .reversing = from.reversing,
        .is_horizon = point.is_horizon,
        .control_point = point.control_point || i == 0 || i + 1 == route.size() || way != stations[i - 1].way,
        .way = way,
        .unmapped = is_off_road(way) && context.costmap.is_unmapped(lerp(from.at, to.at, 0.5)),
        .road = from.road};
    if (i < prices.size()) {
      stations[i].grade =
          from.road != nullptr ? from.grade : (to.height_m - from.height_m) / distance(from.at, to.at);
      stations[i].cost = prices[i].cost;
      stations[i].time_s = prices[i].time_s;
    }
  }
  return stations;
}

std::vector<Violation> unpriced(std::span<const SegmentPrice> prices) {
  std::vector<Violation> violations;
  for (std::size_t i = 0; i < prices.size(); ++i) {
    if (!std::isfinite(prices[i].cost + prices[i].time_s)) {
      violations.push_back({i, 0.5, "crosses ground that the metric refuses"});
    }
  }
  return violations;
}

std::optional<Route> fit_from_behind(const RouteSection& section, const Headings& headings,
                                     QueryContext& context, const Control& control) {
  const Headings any_start{.goal = headings.goal, .may_end_in_reverse = headings.may_end_in_reverse};
  for (std::size_t i = 0; i < section.from_behind.size() && headings.start; ++i) {
    if (auto rest = carry_on(fit_turns(section.from_behind[i], any_start, context, control),
                             {section.route.front(), *headings.start, headings.starts_reversing}, context)) {
      return rest;
    }
  }
  return std::nullopt;
}

Route fit_to_ending(const RouteSection& section, Headings headings, const Ending& ending,
                    QueryContext& context, const Control& control) {
  Route route = section.route;
  const bool may_stop_early = ending.circle && !headings.goal;
  if (const PlanePoint end = route.back().at; may_stop_early) {
    aim_at(*ending.circle, route, headings, context.permissions.mobility().turning_radius_m);
    if (headings.goal &&
        !PathValidator(context, Strictness::kPlanning).obstacles(segments_of(route)).empty()) {
      route.back().at = end;
      headings.goal.reset();
    }
  }
  std::optional<Route> carried_on = fit_from_behind(section, headings, context, control);
  Route curve = carried_on ? std::move(*carried_on) : fit_turns(route, headings, context, control);
  if (may_stop_early && distance(curve.front().at, ending.circle->centre) > ending.circle->radius_m) {
    stop_within(curve, ending.circle->centre, ending.circle->radius_m);
  }
  if (ending.horizon_m) {
    mark_horizon(curve, *ending.horizon_m);
  }
  return curve;
}

Fault fault_at(const PathSegment& part, const Violation& violation, const Route& route,
               QueryContext& context) {
  const PlanePoint at = lerp(part.segment.from, part.segment.to, violation.fraction);
  return {.where = context.frame.to_surface(at),
          .why = violation.why,
          .on_road = !is_off_road(part.way),
          .window_m = slope_window_m(context.costmap.tile_at(at).cell),
          .from_stop_m = std::min(distance(at, route.front().at), distance(at, route.back().at))};
}

}  // namespace

KeepOut Fault::keep_out(int replans) const {
  constexpr double kLeastRadiusM = 1;
  const double radius_m = window_m / 6 * (1 + replans / 2.0);
  // A keep-out that held a stop would move the stop, so it holds one only if the fault is right there.
  return {where, std::min(radius_m, std::max(kLeastRadiusM * (1 + replans), 0.7 * from_stop_m)), on_road,
          replans > 0};
}

Finished finish(const RouteSection& section, const Headings& headings, const Ending& ending,
                QueryContext& context, const Control& control) {
  const Route& smooth = section.route;
  const PathValidator validator(context, Strictness::kPlanning);
  Finished finished;
  const auto note = [&](std::span<const PathSegment> path, const std::vector<Violation>& violations) {
    for (const Violation& violation : violations) {
      finished.faults.push_back(fault_at(path[violation.segment], violation, smooth, context));
    }
    return !finished.faults.empty();
  };
  // Turn fitting would search in vain for a valid curve beside a straight segment that is itself invalid.
  if (const auto straights = segments_of(smooth); note(straights, validator.slopes(straights))) {
    return finished;
  }
  const Route drivable =
      section.runs_out ? smooth : fit_to_ending(section, headings, ending, context, control);
  const Route clamped = clamp_to_ground(drivable, context, control);

  Route approached = headings.approach;
  append(approached, clamped);
  const std::vector<PathSegment> with_approach = segments_of(approached);
  note(with_approach, validator.slopes(with_approach));
  const auto path = std::span(with_approach).last(clamped.size() - 1);
  note(path, validator.obstacles(path));
  bool any_refused = false;
  const std::vector<SegmentPrice> prices = price_segments(clamped, drivable, context, any_refused);
  if (any_refused) {
    note(path, validator.refusals(path));
    note(path, unpriced(prices));
  }
  if (finished.faults.empty()) {
    finished.stations = stations_of(clamped, prices, context);
  }
  return finished;
}

}  // namespace overland
