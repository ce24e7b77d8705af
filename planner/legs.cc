#include "planner/legs.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/run_out.h"
#include "planner/smoothing/carry_on.h"
#include "planner/smoothing/lane_keeping.h"
#include "planner/smoothing/simplify.h"
#include "planner/smoothing/smooth.h"

namespace overland {
namespace {

// Off road, a route along the grid's eight directions is up to this much longer than it is once smoothed.
constexpr double kGridExcess = 1.09;
// A vehicle that is no faster than this turns round as readily as one at rest.
constexpr double kShuntingMps = 3;

// Cuts a route at its first node on the ground past the horizon, and returns whether there was one. The first
// segment is not counted, so that even the shortest horizon takes a step along the lattice. Nor is it cut at
// a junction, where the next plan could make any turn.
bool cut_at_horizon(Route& route, double horizon_m) {
  constexpr std::size_t kNodesToAChord = 6;  // Off road, chords stand in for the smoothing that is to come.
  double before_chord_m = 0;
  for (std::size_t i = 2, chord = 1; i + 1 < route.size(); ++i) {
    const double covered_m = before_chord_m + distance(route[chord].at, route[i].at);
    if (covered_m >= horizon_m && route[i].on_ground && route[i].penalty == 0) {
      route.resize(i + 1);
      return true;
    }
    if (route[i].road != nullptr || route[i - 1].road != nullptr || i == chord + kNodesToAChord) {
      before_chord_m = covered_m;
      chord = i;
    }
  }
  return false;
}

void stop_at_horizon(LegResult& leg, double horizon_m, const Mobility& mobility) {
  if (cut_at_horizon(leg.best.route, horizon_m + look_ahead_m(mobility)) ||
      leg.partial_reason == PartialReason::kHorizon) {
    leg.outcome = Outcome::kPartial;
    leg.partial_reason = PartialReason::kHorizon;
    leg.detail = horizon_detail(horizon_m);
    leg.where = leg.best.route.back().at;
  }
}

// A vehicle that comes to a via point along a road is still facing that way as it leaves.
std::optional<double> heading_on_road_deg(const RouteSection& section) {
  const Route& route = section.route;
  if (route.size() < 2 || route[route.size() - 2].road == nullptr) {
    return std::nullopt;
  }
  return section.settings.frame.heading_deg(route.back().at, route.back().at - route[route.size() - 2].at);
}

LegQuery query_for(const PlanRequest& request, std::size_t leg, const Place& from,
                   std::optional<double> heading_deg) {
  LegQuery query{
      .start = from, .goal = request.goal, .goal_radius_m = request.goal_radius_m, .options = request.search};
  query.leg = leg;
  query.start_heading_deg = heading_deg;
  query.starts_at_rest = leg == 0 && request.start_speed_mps && request.start_speed_mps <= kShuntingMps;
  // The search knows no gears, so one that is backing sets off the way that it is going.
  if (leg == 0 && heading_deg && request.start_reversing && request.start_speed_mps > 0) {
    query.start_heading_deg = *heading_deg + 180;
  }
  if (leg > 0) {
    query.starts_at_via_point = true;
    query.start_name = fmt::format("via point {}", leg);
  }
  if (leg < request.via.size()) {
    query.goal = request.via[leg];
    query.goal_radius_m = 0;
    query.goal_name = fmt::format("via point {}", leg + 1);
  } else {
    query.goal_heading_deg = request.goal_heading_deg;
  }
  return query;
}

// A context can take megabytes, and a route can have a thousand legs, so only the last two contexts are kept
// for finishing the route.
void add_section(std::vector<RouteSection>& sections, RouteSection section) {
  sections.push_back(std::move(section));
  if (sections.size() > 2) {
    sections[sections.size() - 3].context.reset();
  }
}

RouteSection smoothed(SearchedLeg leg, const PlanRequest& request, bool is_first, const Control& control) {
  QueryContext& context = *leg.context;
  RouteSection section{context, leg.context};
  for (const Waypoint& point : leg.result.best.route) {
    section.penalties += point.penalty;
  }
  const Smoothing off_road = request.search.fast ? Smoothing::kQuick : Smoothing::kThorough;
  const Route route = take_shortcuts(std::move(leg.result.best.route), context, control,
                                     leg.keeps_to_roads ? Smoothing::kNone : off_road);
  const auto in_lane = [&](const Route& centre) {
    const Route simple = simplify_roads(centre);
    return request.path.centre_line
               ? simple
               : keep_to_lanes(simple, context, leg.result.partial_reason == PartialReason::kHorizon);
  };
  section.route = in_lane(route);
  if (is_first && request.start_heading_deg && request.start_speed_mps) {
    std::ranges::transform(routes_from_behind(route, context), std::back_inserter(section.from_behind),
                           in_lane);
  }
  return section;
}

Geocentric surface_at(const RouteSection& section, const Waypoint& point) {
  return section.settings.frame.to_surface(point.at);
}

}  // namespace

SmoothRoute search_and_smooth(const PlanRequest& request, const Permissions& permissions,
                              const Router& router, SearchBudget& budget) {
  SmoothRoute smooth;
  auto& [result, sections] = smooth;
  Statistics& statistics = budget.statistics();
  statistics.search_cost = 0;
  Place here = request.start;
  for (std::size_t i = 0; i <= request.via.size() && result.outcome == Outcome::kFound; ++i) {
    budget.begin_leg(i, request.via.size() + 1);
    const auto heading_deg = i == 0 ? request.start_heading_deg : heading_on_road_deg(sections.back());
    SearchedLeg searched = router(query_for(request, i, here, heading_deg), permissions, budget);
    const std::shared_ptr<QueryContext> context = searched.context;
    LegResult& leg = searched.result;
    statistics.node_spacing_m = std::max(statistics.node_spacing_m, context->resolution.node_spacing_m);
    statistics.search_cost += leg.best.cost;
    if (request.horizon_m) {
      stop_at_horizon(leg, *request.horizon_m, permissions.mobility());
    }
    if (leg.outcome != Outcome::kFound) {
      result.outcome = leg.outcome;
      result.partial_reason = leg.partial_reason;
      result.detail = leg.detail;
      result.where = Place::on_ground(context->frame.to_surface(leg.where));
    }
    if (leg.best.route.empty()) {
      return {std::move(result)};
    }
    if (leg.escape) {
      add_section(sections, std::move(*leg.escape));
    }
    add_section(sections, smoothed(std::move(searched), request, sections.empty(), budget.control()));
    here = place_of(sections.back().route.back(), context->frame);
    if (i < request.via.size()) {
      result.via_offsets_m.push_back(
          offset_m(request.via[i], surface_at(sections.back(), sections.back().route.back())));
    }
  }
  result.start_offset_m =
      offset_m(request.start, surface_at(sections.front(), sections.front().route.front()));
  result.goal_offset_m = offset_m(request.goal, surface_at(sections.back(), sections.back().route.back()));
  return smooth;
}

double look_ahead_m(const Mobility& mobility) {
  constexpr double kSpareM = 60;
  constexpr double kFurthestM = 2000;
  const double stop_m = stopping_distance_m(mobility, mobility.top_speed_kmh * kMpsPerKmh);
  return stop_m > 0 ? std::min(kFurthestM, stop_m + kSpareM + 8 * mobility.turning_radius_m) : 0;
}

std::string horizon_detail(double horizon_m) {
  return fmt::format("The path stops at its horizon of {:g} m; plan again from its end.", horizon_m);
}

double lattice_length_m(double horizon_m, double node_spacing_m) {
  return kGridExcess * horizon_m + node_spacing_m;
}

double offset_m(const Place& asked, Geocentric reached) {
  const double gap_m = distance(to_surface(asked.geodetic()), reached);
  return gap_m < 2 * kTouchM ? 0 : gap_m;
}

Place place_of(const Waypoint& point, const Frame& frame) {
  Place place = Place::on_ground(frame.to_surface(point.at));
  place.height_m = point.on_ground ? std::nullopt : std::optional<double>(point.height_m);
  return place;
}

}  // namespace overland
