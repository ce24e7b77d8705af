#include "planner/smoothing/simplify.h"

#include <algorithm>
#include <cmath>

#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr double kToleranceM = 0.05;
constexpr float kGradeTolerance = 0.01F;

// Whether the last point but one lies at the height that a straight deck would give it.
bool is_level_with(std::span<const Waypoint> run) {
  const Waypoint& newest = run[run.size() - 2];
  const double share = distance(run.front().at, newest.at) / distance(run.front().at, run.back().at);
  return std::abs(std::lerp<double>(run.front().height_m, run.back().height_m, share) - newest.height_m) <
         kToleranceM;
}

// Whether the route could run straight from one point to another, along the road of the first.
bool can_skip(std::span<const Waypoint> run) {
  const Waypoint& first = run.front();
  const Waypoint& newest = run[run.size() - 2];
  if (newest.road != first.road || std::abs(newest.grade - first.grade) > kGradeTolerance ||
      (is_span(first.road) && (newest.grade != first.grade || !is_level_with(run)))) {
    return false;
  }
  // A few points stand for the rest, which were tested against lines much like this one.
  constexpr std::size_t kMostTested = 16;
  const PlaneSegment line{first.at - first.off_centre, run.back().at - run.back().off_centre};
  for (std::size_t i = run.size() - 2; i > 0; i -= std::min(i, 1 + run.size() / kMostTested)) {
    if (squared_distance(line, run[i].at) > kToleranceM * kToleranceM) {
      return false;
    }
  }
  return true;
}

}  // namespace

Route simplify_roads(const Route& route) {
  Route kept;
  kept.reserve(route.size());
  for (std::size_t first = 0, last = 1; last < route.size(); first = last++) {
    double rise_m = route[first].grade * distance(route[first].at, route[last].at);
    while (route[first].road != nullptr && last + 1 < route.size() &&
           can_skip(std::span(route).subspan(first, last + 2 - first))) {
      rise_m += route[last].grade * distance(route[last].at, route[last + 1].at);
      ++last;
    }
    kept.push_back(route[first]);
    if (route[last - 1].grade != route[first].grade) {
      kept.back().grade = static_cast<float>(rise_m / distance(route[first].at, route[last].at));
    }
  }
  kept.push_back(route.back());
  return kept;
}

}  // namespace overland
