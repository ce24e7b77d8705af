#pragma once

#include <span>
#include <vector>

#include "planner/sight/sight.h"
#include "planner/trajectory/trajectory.h"

namespace overland {

// Sets a path's `exposed_m` along the route that it was made from, whichever of its points were delivered,
// and marks those at which the mover is seen. Nothing in a tunnel is. The points lie `height_offset_m` above
// the route. Throws Interrupted.
void mark_exposure(std::span<const std::vector<Station>> legs, double height_offset_m, const Sight& sight,
                   const Control& control, Path& path);

}  // namespace overland
