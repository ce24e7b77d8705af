#pragma once

#include "planner/schedule/course_cutter.h"
#include "planner/units/march.h"

namespace overland {

// A member's motion as a path, with times that count from the unit's departure. To move evenly from each
// point to the next is to stay within half a metre of that motion. The cutter is of the member's track.
// Throws Failure or Interrupted.
Path member_path(const March& march, std::size_t member, CourseCutter& cutter, const Control& control);

}  // namespace overland
