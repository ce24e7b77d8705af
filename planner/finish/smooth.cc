#include "planner/finish/smooth.h"

#include <cstdlib>
#include <cstring>

#include "planner/finish/shortcuts.h"
#include "planner/finish/tacks.h"

namespace overland {
namespace {

// A corner must save this share of a typical step's cost to be worth keeping.
constexpr double kCornerCost = 0.003;

constexpr int kMostTackPasses = 8;

// Drops points that coincide.
Route without_repeats(const Route& route) {
  Route kept;
  kept.reserve(route.size());
  for (const Waypoint& next : route) {
    if (!kept.empty() && distance(kept.back().at, next.at) < kTouchM) {
      kept.back().line = &next == &route.back() ? kept.back().line : next.line;
      kept.back().grade = next.grade;
    } else {
      kept.push_back(next);
    }
  }
  return kept;
}

}  // namespace

Route take_shortcuts(Route route, Ground& ground, const Control& control) {
  route = without_repeats(route);
  if (route.size() < 3 || !ground.permissions.may_leave_lines()) {
    return route;
  }
  Polyline corners = price_route(route, ground);
  const double budget = total_cost(corners, ground);
  const double corner_cost = kCornerCost * ground.typical_step().cost;
  const auto skip_all = [&](int reach) {
    do {
      throw_if_stopped(control);
    } while (skip_corners(corners, reach, corner_cost, ground));
  };
  const char* plan = getenv("SM") ? getenv("SM") : "4o3";
  for (const char* c = plan; *c; ++c) {
    if (*c >= '2' && *c <= '9') skip_all(*c - '0');
    if (*c >= 'B' && *c <= 'Z') skip_corners(corners, *c - 'A' + 1, corner_cost, ground);
    if (*c == 'o') open_corners(corners, 0.3, ground);
    if (*c == 'p') open_corners(corners, 0.12, ground);
    if (*c == 'n') nudge_corners(corners, ground.grid.spacing_m() / 2, ground);
    if (*c == 'm') nudge_corners(corners, ground.grid.spacing_m() / 4, ground);
    if (*c == 'l') nudge_corners(corners, ground.grid.spacing_m(), ground);
  }
  for (int pass = 0; pass < kMostTackPasses && ground.slope_limits.any() &&
                     merge_tacks(corners, budget - total_cost(corners, ground), ground);
       ++pass) {
    skip_all(3);
  }
  // Turn costs are judged one corner at a time, and could add up to more.
  return total_cost(corners, ground) <= budget * (1 + 1e-6) ? Route(corners.begin(), corners.end()) : route;
}

}  // namespace overland
