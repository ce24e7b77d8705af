#pragma once

#include <optional>

#include "base/error.h"
#include "planner/model/result.h"
#include "terrain/world.h"

namespace overland {

// Empty unless two stops that follow each other are too far apart for one plane. That is an error; but a stop
// that is off the terrain is an outcome, however far away it is.
std::optional<Expected<PlanResult>> refuse_distant_stops(const World& world, const PlanRequest& request);

}  // namespace overland
