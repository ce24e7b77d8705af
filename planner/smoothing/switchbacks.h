#pragma once

#include "base/control.h"
#include "planner/smoothing/polyline.h"

namespace overland {

// On a slope too steep to climb straight, the search zigzags at every node. The same segments in another
// order climb as well with fewer turns, so this gathers the zigs and the zags. It adds no more than
// `allowance` to the cost, and returns whether it changed anything.
bool merge_switchbacks(Polyline& corners, double allowance, QueryContext& context);

// A grid has few headings, so its traverses climb less steeply than they may. This slides each sharp corner
// off road along its segments for as long as that is cheaper.
void tighten_switchbacks(Polyline& corners, QueryContext& context, const Control& control);

}  // namespace overland
