#pragma once

#include <cstdint>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"

namespace overland {

enum class Smoothing : std::uint8_t {
  kNone,  // Only drops points that coincide.
  kThorough,
  kQuick,  // Takes half the time. On slopes the route costs a little more.
};

// Removes needless corners and grid zigzag, and merges switchbacks up a slope into long traverses. Every new
// segment passes the search's obstacle test and limits, and the result costs no more than the route given.
Route take_shortcuts(Route route, QueryContext& context, const Control& control,
                     Smoothing smoothing = Smoothing::kThorough);

}  // namespace overland
