#include "planner/trajectory/sections.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// A via point on a corner of the roads up to this sharp is passed half way through the turn.
constexpr double kSharpestCornerDeg = 120;

double heading_deg(const RouteSection& section, std::size_t leg) {
  return section.settings.frame.heading_deg(section.route[leg].at,
                                            section.route[leg + 1].at - section.route[leg].at);
}

// The heading at the joint of two sections: halfway between arriving and leaving. But an escape must not turn
// back into its zone, and a road leaves little room to turn, so those keep their own headings.
double heading_between(const RouteSection& before, const RouteSection& after) {
  const double in_deg = heading_deg(before, before.route.size() - 2);
  if (before.runs_out) {
    return before.route.front().reversing ? in_deg + 180 : in_deg;
  }
  const double out_deg = heading_deg(after, 0);
  const double turn_deg = std::remainder(out_deg - in_deg, 360);
  const bool is_at_a_corner = before.route[before.route.size() - 2].road != nullptr &&
                              after.route.front().road != nullptr && std::abs(turn_deg) < kSharpestCornerDeg;
  if (is_at_a_corner && !before.escaping) {
    return in_deg + turn_deg / 2;
  }
  if (before.escaping || before.route[before.route.size() - 2].road != nullptr) {
    return in_deg;
  }
  return after.route.front().road != nullptr ? out_deg : in_deg + turn_deg / 2;
}

// The end of a leg, as far back as a slope window reaches off road.
Route approach_of(const std::vector<Station>& leg, const Frame& frame) {
  std::size_t first = leg.size() - 1;
  for (double behind_m = 0;
       first > 0 && behind_m < leg.back().slope_window_m && is_off_road(leg[first - 1].way); --first) {
    behind_m += distance(leg[first - 1].surface, leg[first].surface);
  }
  Route approach;
  for (const Station& station : std::span(leg).subspan(first)) {
    approach.push_back({.at = frame.to_plane(station.surface)});
  }
  return approach;
}

void add_stations(FinishedLegs& result, std::vector<Station> stations, const RouteSection& section,
                  bool continues_leg) {
  for (Station& station : stations) {
    station.escaping = section.escaping;
  }
  stations.front().cost += section.penalties;
  if (!result.legs.empty()) {
    Station& joint = result.legs.back().back();
    joint.tight_turn = stations.front().tight_turn |= joint.tight_turn;
  }
  if (continues_leg) {
    result.legs.back().pop_back();
    std::ranges::copy(stations, std::back_inserter(result.legs.back()));
  } else {
    result.legs.push_back(std::move(stations));
  }
  std::vector<Station>& leg = result.legs.back();
  if (const auto horizon = std::ranges::find(leg, true, &Station::is_horizon); horizon != leg.end()) {
    std::vector<Station> beyond(horizon, leg.end());
    leg.erase(horizon + 1, leg.end());
    result.legs.push_back(std::move(beyond));
    result.ends_at_horizon = true;
  }
}

Ending ending_of(const RouteSection& last, const PlanRequest& request, bool arrives) {
  Ending ending;
  if (arrives && request.goal_radius_m > 0) {
    ending.circle = {last.settings.frame.to_plane(to_surface(request.goal.geodetic())),
                     request.goal_radius_m};
  }
  if (request.horizon_m && last.settings.permissions.mobility().max_braking_mps2 > 0) {
    // Even the shortest horizon gets nearer the goal by the lattice's costs.
    ending.horizon_m = std::max(*request.horizon_m, 2 * last.settings.resolution.node_spacing_m);
  }
  return ending;
}

}  // namespace

FinishedLegs fit_turns_and_clamp(std::vector<RouteSection> sections, const PlanRequest& request, bool arrives,
                                 const Control& control) {
  const auto moves = [](const RouteSection& section) { return section.route.size() > 1; };
  FinishedLegs result;
  std::optional<double> from_deg = request.start_heading_deg;
  const std::optional<double> goal_heading_deg = arrives ? request.goal_heading_deg : std::nullopt;
  const bool is_rolling = request.start_speed_mps > 0 && !request.start_reversing;
  for (auto section = sections.begin(); section != sections.end(); ++section) {
    const auto next = std::find_if(section + 1, sections.end(), moves);
    std::optional<double> to_deg = from_deg;
    if (moves(*section)) {
      to_deg = next == sections.end() ? goal_heading_deg : heading_between(*section, *next);
    }
    const Frame& frame = section->settings.frame;
    const auto direction = [&](std::optional<double> degrees, const Waypoint& point) {
      return degrees ? std::optional(frame.direction(point.at, *degrees)) : std::nullopt;
    };
    Headings headings{direction(from_deg, section->route.front()), direction(to_deg, section->route.back())};
    const bool is_first = section == sections.begin();
    headings.start_speed_mps = is_first && !request.start_reversing ? request.start_speed_mps : std::nullopt;
    headings.starts_reversing =
        request.start_speed_mps > 0
            ? std::optional(request.start_reversing && (is_first || std::prev(section)->runs_out))
            : std::nullopt;
    headings.is_rolling = is_rolling && (is_first || std::prev(section)->runs_out);
    headings.may_end_in_reverse = next == sections.end() && arrives && request.goal_speed_mps == 0;

    if (!result.legs.empty() && result.faults.empty()) {
      headings.approach = approach_of(result.legs.back(), frame);
    }
    const std::shared_ptr<QueryContext> context =
        section->context ? std::move(section->context) : std::make_shared<QueryContext>(section->settings);
    Finished finished = finish(
        *section, headings, section + 1 == sections.end() ? ending_of(*section, request, arrives) : Ending(),
        *context, control);
    std::ranges::move(finished.faults, std::back_inserter(result.faults));
    if (result.faults.empty()) {
      add_stations(result, std::move(finished.stations), *section,
                   !is_first && std::prev(section)->leads_in());
    }
    from_deg = to_deg;
  }
  return result;
}

}  // namespace overland
