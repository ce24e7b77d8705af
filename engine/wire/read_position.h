#pragma once

#include "engine/validation/checks.h"
#include "engine/worlds/worlds.h"
#include "overland/v1/position.pb.h"
#include "planner/model/request.h"

namespace overland {

// The readers of this folder check a message and turn it into the planner's terms. `at` is the message's
// place in its request. Each throws a Failure that names the field at fault.

// Longitudes come back within 180 degrees of zero.
Place read_position(const v1::Position& position, const ServedWorld& world, const RequestPath& at);

}  // namespace overland
