#pragma once

#include "planner/ground/ground.h"

namespace overland {

// The move along a line from one height to another, as a leg; off road if the line is a gate's.
Leg leg_along(const Line& line, bool forward, const Post& from, const Post& to);

// Whether anything but its price keeps the entity from such a leg.
bool is_barred(Ground& ground, const Line& line, bool forward, const Leg& leg);

}  // namespace overland
