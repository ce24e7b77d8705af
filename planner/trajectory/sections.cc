#include "planner/trajectory/sections.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "planner/costmap/audit.h"

namespace overland {
namespace {

double heading_deg(const RouteSection& section, std::size_t leg) {
  return section.context->frame.heading_deg(section.route[leg].at,
                                            section.route[leg + 1].at - section.route[leg].at);
}

// Halfway between arriving and leaving. A way out of a zone hugs no obstacle and must not turn back into the
// zone, and a line leaves little room to turn on, so either keeps its own heading.
double heading_between(const RouteSection& before, const RouteSection& after) {
  const double in_deg = heading_deg(before, before.route.size() - 2);
  const double out_deg = heading_deg(after, 0);
  if (before.escaping || before.route[before.route.size() - 2].road != nullptr) {
    return in_deg;
  }
  return after.route.front().road != nullptr ? out_deg : in_deg + std::remainder(out_deg - in_deg, 360) / 2;
}

// Each side of a joint is audited alone, but a turn through the fall line may lie half on each.
bool keeps_slopes_across(const std::vector<Station>& before, const std::vector<Station>& after,
                         QueryContext& context) {
  constexpr double kSlopeTolerance = 1.16;
  const double reach_m = after.front().slope_window_m;
  const auto is_near = [&](const Station& station) {
    return distance(station.surface, after.front().surface) < reach_m;
  };
  std::size_t first = before.size() - 1;
  while (first > 0 && is_near(before[first]) && is_off_road(before[first - 1].way)) {
    --first;
  }
  Route joint;
  for (std::size_t i = first; i + 1 < before.size(); ++i) {
    joint.push_back({.at = context.frame.to_plane(before[i].surface)});
  }
  for (const Station& station : after) {
    joint.push_back({.at = context.frame.to_plane(station.surface)});
    if (!is_near(station) || !is_off_road(station.way)) {
      break;
    }
  }
  return keeps_slope_limits(joint, kSlopeTolerance, context);
}

void add_stations(FinishedLegs& result, std::vector<Station> stations, const RouteSection& section,
                  bool continues_leg) {
  for (Station& station : stations) {
    station.escaping = section.escaping;
  }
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
}

// Sharp stretches end in a tight turn. Empty if one more had to be made so.
std::optional<FinishedLegs> finish_joined(std::span<const RouteSection> sections,
                                          std::optional<double> from_deg,
                                          std::optional<double> goal_heading_deg,
                                          std::set<const RouteSection*>& sharp, const Control& control) {
  FinishedLegs result;
  const RouteSection* last_moved = nullptr;
  for (auto section = sections.begin(); section != sections.end(); ++section) {
    const auto moves = [](const RouteSection& other) { return other.route.size() > 1; };
    const auto next = std::find_if(section + 1, sections.end(), moves);
    std::optional<double> to_deg = moves(*section) ? std::nullopt : from_deg;
    if (moves(*section) && !sharp.contains(&*section)) {
      to_deg = next == sections.end() ? goal_heading_deg : heading_between(*section, *next);
    }
    QueryContext& context = *section->context;
    const auto direction = [&](std::optional<double> degrees, const Waypoint& point) {
      return degrees ? std::optional(context.frame.direction(point.at, *degrees)) : std::nullopt;
    };
    Finished finished =
        finish(section->route,
               {direction(from_deg, section->route.front()), direction(to_deg, section->route.back())},
               context, control);
    result.keeps_slope_limits = result.keeps_slope_limits && finished.keeps_slope_limits;
    finished.stations.back().tight_turn |= sharp.contains(&*section);
    if (last_moved != nullptr && context.permissions.mobility().turning_radius_m > 0 &&
        !keeps_slopes_across(result.legs.back(), finished.stations, context) &&
        sharp.insert(last_moved).second) {
      return std::nullopt;
    }
    add_stations(result, std::move(finished.stations), *section,
                 section != sections.begin() && std::prev(section)->escaping);
    last_moved = moves(*section) ? &*section : nullptr;
    from_deg = to_deg;
  }
  return result;
}

}  // namespace

FinishedLegs finish_sections(std::span<const RouteSection> sections, std::optional<double> start_heading_deg,
                             std::optional<double> goal_heading_deg, const Control& control) {
  for (std::set<const RouteSection*> sharp;;) {
    if (auto finished = finish_joined(sections, start_heading_deg, goal_heading_deg, sharp, control)) {
      return std::move(*finished);
    }
  }
}

}  // namespace overland
