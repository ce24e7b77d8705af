#include "planner/stretch.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

FinishedLegs finish_stretches(std::span<const Stretch> stretches, std::optional<double> start_heading_deg,
                              std::optional<double> goal_heading_deg, const Control& control) {
  FinishedLegs result;
  std::optional<double> from_deg = start_heading_deg;
  for (auto stretch = stretches.begin(); stretch != stretches.end(); ++stretch) {
    const auto moves = [](const Stretch& other) { return other.route.size() > 1; };
    const auto next = std::find_if(stretch + 1, stretches.end(), moves);
    std::optional<double> to_deg = from_deg;
    if (moves(*stretch)) {
      to_deg = next == stretches.end() ? goal_heading_deg : heading_between(*stretch, *next);
    }
    const auto direction = [&](std::optional<double> degrees, const Waypoint& point) {
      return degrees ? std::optional(stretch->ground->frame.direction(point.at, *degrees)) : std::nullopt;
    };
    Finished finished =
        finish(stretch->route,
               {direction(from_deg, stretch->route.front()), direction(to_deg, stretch->route.back())},
               *stretch->ground, control);
    result.keeps_slope_limits = result.keeps_slope_limits && finished.keeps_slope_limits;
    for (Station& station : finished.stations) {
      station.escaping = stretch->escaping;
    }
    if (!result.legs.empty()) {
      Station& joint = result.legs.back().back();
      joint.tight_turn = finished.stations.front().tight_turn |= joint.tight_turn;
    }
    if (stretch != stretches.begin() && std::prev(stretch)->escaping) {
      result.legs.back().pop_back();
      std::ranges::copy(finished.stations, std::back_inserter(result.legs.back()));
    } else {
      result.legs.push_back(std::move(finished.stations));
    }
    from_deg = to_deg;
  }
  return result;
}

}  // namespace overland
