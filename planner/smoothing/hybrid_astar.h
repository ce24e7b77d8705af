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

// Searches positions and headings for any forward curve across the gap, loops included.
bool search_for_curve(const Gap& gap, double radius_m, ReferenceLine& reference, const Control& control,
                      const TryCurve& attempt);

}  // namespace overland
