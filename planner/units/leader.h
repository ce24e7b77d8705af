#pragma once

#include "planner/units/driver.h"
#include "planner/units/layout.h"

namespace overland {

// The speeds at which a leader keeps its unit together: the rate of march where the ground allows it, and
// less while its tail is still in slow going, or its wings are coming up into their slots.
std::vector<SpeedLimit> leader_limits(const Layout& layout, const EndStates& ends, const Control& control);

}  // namespace overland
