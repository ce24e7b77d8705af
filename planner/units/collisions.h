#pragma once

#include <optional>

#include "planner/units/march.h"

namespace overland {

struct Contact {
  std::size_t member = 0;
  std::size_t other = 0;  // Earlier in the order of march.
  Geocentric where;
};

// Plays a march, and finds the first time that two members come within the length of either. Two that were
// given starts as near as that may pull away from each other. Throws Interrupted.
std::optional<Contact> first_collision(const March& march, const Control& control);

}  // namespace overland
