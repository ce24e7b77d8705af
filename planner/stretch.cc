#include "planner/stretch.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "planner/finish/audit.h"

namespace overland {
namespace {

double heading_deg(const Stretch& stretch, std::size_t leg) {
  return stretch.ground->frame.heading_deg(stretch.route[leg].at,
                                           stretch.route[leg + 1].at - stretch.route[leg].at);
}

// Halfway between arriving and leaving. A way out of a zone hugs no obstacle and must not turn back into the
// zone, and a line leaves little room to turn on, so either keeps its own heading.
double heading_between(const Stretch& before, const Stretch& after) {
  const double in_deg = heading_deg(before, before.route.size() - 2);
  const double out_deg = heading_deg(after, 0);
  if (before.escaping || before.route[before.route.size() - 2].line != nullptr) {
    return in_deg;
  }
  return after.route.front().line != nullptr ? out_deg : in_deg + std::remainder(out_deg - in_deg, 360) / 2;
}

// Each side of a joint is audited alone, but a turn through the fall line may lie half on each.
bool keeps_slopes_across(const std::vector<Station>& before, const std::vector<Station>& after,
                         Ground& ground) {
  constexpr double kSlopeTolerance = 1.16;
  const double reach_m = after.front().grade_stretch_m;
  const auto is_near = [&](const Station& station) {
    return distance(station.surface, after.front().surface) < reach_m;
  };
  std::size_t first = before.size() - 1;
  while (first > 0 && is_near(before[first]) && is_off_road(before[first - 1].way)) {
    --first;
  }
  Route joint;
  for (std::size_t i = first; i + 1 < before.size(); ++i) {
    joint.push_back({.at = ground.frame.to_plane(before[i].surface)});
  }
  for (const Station& station : after) {
    joint.push_back({.at = ground.frame.to_plane(station.surface)});
    if (!is_near(station) || !is_off_road(station.way)) {
      break;
    }
  }
  return keeps_slope_limits(joint, kSlopeTolerance, ground);
}

void add_stations(FinishedLegs& result, std::vector<Station> stations, const Stretch& stretch,
                  bool continues_leg) {
  for (Station& station : stations) {
    station.escaping = stretch.escaping;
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
std::optional<FinishedLegs> finish_joined(std::span<const Stretch> stretches, std::optional<double> from_deg,
                                          std::optional<double> goal_heading_deg,
                                          std::set<const Stretch*>& sharp, const Control& control) {
  FinishedLegs result;
  const Stretch* last_moved = nullptr;
  for (auto stretch = stretches.begin(); stretch != stretches.end(); ++stretch) {
    const auto moves = [](const Stretch& other) { return other.route.size() > 1; };
    const auto next = std::find_if(stretch + 1, stretches.end(), moves);
    std::optional<double> to_deg = moves(*stretch) ? std::nullopt : from_deg;
    if (moves(*stretch) && !sharp.contains(&*stretch)) {
      to_deg = next == stretches.end() ? goal_heading_deg : heading_between(*stretch, *next);
    }
    Ground& ground = *stretch->ground;
    const auto direction = [&](std::optional<double> degrees, const Waypoint& point) {
      return degrees ? std::optional(ground.frame.direction(point.at, *degrees)) : std::nullopt;
    };
    Finished finished =
        finish(stretch->route,
               {direction(from_deg, stretch->route.front()), direction(to_deg, stretch->route.back())},
               ground, control);
    result.keeps_slope_limits = result.keeps_slope_limits && finished.keeps_slope_limits;
    finished.stations.back().tight_turn |= sharp.contains(&*stretch);
    if (last_moved != nullptr && ground.permissions.mobility().turning_radius_m > 0 &&
        !keeps_slopes_across(result.legs.back(), finished.stations, ground) &&
        sharp.insert(last_moved).second) {
      return std::nullopt;
    }
    add_stations(result, std::move(finished.stations), *stretch,
                 stretch != stretches.begin() && std::prev(stretch)->escaping);
    last_moved = moves(*stretch) ? &*stretch : nullptr;
    from_deg = to_deg;
  }
  return result;
}

}  // namespace

FinishedLegs finish_stretches(std::span<const Stretch> stretches, std::optional<double> start_heading_deg,
                              std::optional<double> goal_heading_deg, const Control& control) {
  for (std::set<const Stretch*> sharp;;) {
    if (auto finished = finish_joined(stretches, start_heading_deg, goal_heading_deg, sharp, control)) {
      return std::move(*finished);
    }
  }
}

}  // namespace overland
