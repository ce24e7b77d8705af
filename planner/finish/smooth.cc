#include "planner/finish/smooth.h"

#include <initializer_list>

#include "planner/finish/shortcuts.h"
#include "planner/finish/tacks.h"

namespace overland {
namespace {

// A corner must save this share of a typical step's cost to be worth keeping.
constexpr double kCornerCost = 0.003;

// The finest nudges are tried only if those before saved this share of the cost.
constexpr double kWorthAnotherPass = 0.001;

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

Route take_shortcuts(Route route, Ground& ground, const Control& control, Polish polish) {
  route = without_repeats(route);
  if (route.size() < 3 || !ground.permissions.may_leave_lines()) {
    return route;
  }
  Polyline corners = price_route(route, ground);
  const double budget = total_cost(corners, ground);
  const double corner_cost = kCornerCost * ground.typical_step().cost;
  const auto drop_needless_corners = [&] {
    while (skip_corners(corners, 3, corner_cost, ground)) {
      throw_if_stopped(control);
    }
  };
  const auto nudge = [&](std::initializer_list<double> reaches_in_spacings) {
    for (const double reach : reaches_in_spacings) {
      throw_if_stopped(control);
      nudge_corners(corners, reach * ground.grid.spacing_m(), ground);
    }
  };
  // Corners move while there are still many of them: a route that has been straightened cannot bend to a
  // slope.
  skip_corners(corners, 3, corner_cost, ground);
  if (polish == Polish::kThorough) {
    nudge({0.8, 0.4});
    open_corners(corners, ground);
    const double opened = total_cost(corners, ground);
    nudge({0.25});
    if (total_cost(corners, ground) < (1 - kWorthAnotherPass) * opened) {
      nudge({0.15});
    }
  } else {
    nudge({1, 0.5, 0.2});
  }
  drop_needless_corners();
  for (int pass = 0; pass < kMostTackPasses && ground.slope_limits.any() &&
                     merge_tacks(corners, budget - total_cost(corners, ground), ground);
       ++pass) {
    drop_needless_corners();
  }
  // Turn costs are judged one corner at a time, and could add up to more.
  return total_cost(corners, ground) <= budget * (1 + 1e-6) ? Route(corners.begin(), corners.end()) : route;
}

}  // namespace overland
