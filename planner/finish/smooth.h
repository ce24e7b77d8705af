#pragma once

#include <cstdint>

#include "planner/control.h"
#include "planner/ground/ground.h"
#include "planner/ground/route.h"

namespace overland {

enum class Polish : std::uint8_t {
  kThorough,
  kQuick,  // In half the time, and on slopes a little dearer.
};

// Removes needless corners and grid zigzag, and merges tacks up a slope into long traverses. Every new leg
// passes the search's obstacle test and limits, and the result costs no more than the route given.
Route take_shortcuts(Route route, Ground& ground, const Control& control, Polish polish = Polish::kThorough);

}  // namespace overland
