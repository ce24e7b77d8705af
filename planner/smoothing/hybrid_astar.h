#pragma once

#include <functional>

#include "base/control.h"
#include "planner/smoothing/gap.h"

namespace overland {

// Takes a curve drawn across a gap, and returns whether it was good enough to use.
using TryCurve = std::function<bool(Route)>;

// Offers the few curves that mend most corners: the direct ones, shortest first, and then ones that swing
// wide to pass through `apex`. None turns by more than `most_turning` radians in all.
bool try_simple_curves(const Gap& gap, const Pose& apex, double radius_m, double most_turning,
                       const TryCurve& attempt);

// Offers the Reeds-Shepp curves across a gap that take no more than this effort, least first.
bool try_reversing_curves(const Gap& gap, double radius_m, double most_effort_m, const TryCurve& attempt);

// Lays a drawn curve on the ground, as ReferenceLine::lay does. Empty if something forbids it.
using LayCurve = std::function<std::optional<Route>(std::span<const Waypoint>)>;

struct CurveSearch {
  double radius_m = 0;
  bool reverses = false;
  int most_poses = 0;
  LayCurve lay;
};

// Searches positions and headings for any curve across the gap, loops included.
bool search_for_curve(const Gap& gap, const CurveSearch& search, const Control& control,
                      const TryCurve& attempt);

}  // namespace overland
