#include "planner/smoothing/smooth.h"

#include <initializer_list>

#include "planner/smoothing/shortcuts.h"
#include "planner/smoothing/switchbacks.h"

namespace overland {
namespace {

// A corner must save this share of a typical step's cost to be worth keeping.
constexpr double kCornerCost = 0.003;

// The finest nudges are tried only if those before saved this share of the cost.
constexpr double kWorthAnotherPass = 0.001;

constexpr int kMostSwitchbackPasses = 8;

// Drops points that coincide.
Route without_repeats(const Route& route) {
  Route kept;
  kept.reserve(route.size());
  for (const Waypoint& next : route) {
    if (!kept.empty() && distance(kept.back().at, next.at) < kTouchM) {
      kept.back().road = &next == &route.back() ? kept.back().road : next.road;
      kept.back().grade = next.grade;
    } else {
      kept.push_back(next);
    }
  }
  return kept;
}

}  // namespace

Route take_shortcuts(Route route, QueryContext& context, const Control& control, Smoothing smoothing) {
  route = without_repeats(route);
  if (route.size() < 3 || smoothing == Smoothing::kNone || !context.permissions.may_leave_roads()) {
    return route;
  }
  Polyline corners = price_route(route, context);
  const double budget = total_cost(corners, context);
  const double corner_cost = kCornerCost * context.segments.typical_step().cost;
  bool keeps_bends = false;
  const auto drop_needless_corners = [&] {
    while (skip_corners(corners, keeps_bends, corner_cost, context)) {
      throw_if_stopped(control);
    }
  };
  const auto nudge = [&](std::initializer_list<double> reaches_in_spacings) {
    for (const double reach : reaches_in_spacings) {
      throw_if_stopped(control);
      nudge_corners(corners, reach * context.grid.spacing_m(), context);
    }
  };
  // Corners are moved while there are still many of them, because a route that has been straightened can no
  // longer bend to follow a slope.
  skip_corners(corners, false, corner_cost, context);
  if (smoothing == Smoothing::kThorough) {
    nudge({0.8, 0.4});
    open_corners(corners, context);
    const double opened = total_cost(corners, context);
    nudge({0.25});
    if (total_cost(corners, context) < (1 - kWorthAnotherPass) * opened) {
      nudge({0.15});
    }
  } else {
    nudge({1, 0.5, 0.2});
  }
  const auto merge = [&] {
    for (int pass = 0; pass < kMostSwitchbackPasses &&
                       merge_switchbacks(corners, budget - total_cost(corners, context), context);
         ++pass) {
      drop_needless_corners();
    }
  };
  if (context.slopes.limits().any()) {
    // A shortcut past the bend at the foot of a slope would use up the room that the traverse has to steepen,
    // and gain less by it. So bends stay until the switchbacks are tight.
    keeps_bends = true;
    drop_needless_corners();
    merge();
    tighten_switchbacks(corners, context, control);
    keeps_bends = false;
    for (Corner& corner : corners) {
      corner.fresh = true;
    }
  }
  drop_needless_corners();
  if (context.slopes.limits().any()) {
    merge();
    tighten_switchbacks(corners, context, control);
  }
  // Turn costs are judged one corner at a time, and could add up to more.
  return total_cost(corners, context) <= budget * (1 + 1e-6) ? Route(corners.begin(), corners.end()) : route;
}

}  // namespace overland
