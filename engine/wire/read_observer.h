#pragma once

#include "engine/validation/request_path.h"
#include "engine/worlds/worlds.h"
#include "overland/v1/overlay.pb.h"
#include "planner/model/overlay.h"

namespace overland {

// Throws a Failure that names the field at fault.
Observer read_observer(const v1::Observer& message, const ServedWorld& world, const RequestPath& at);

}  // namespace overland
