#pragma once

#include "engine/validation/request_path.h"
#include "engine/worlds/overlay_store.h"
#include "engine/worlds/worlds.h"
#include "overland/v1/units.pb.h"
#include "planner/units/unit.h"

namespace overland {

// Reads and checks one of a request's units. Throws Failure or Refused.
Unit read_unit(const v1::MoveUnitsRequest& request, int index, const ServedWorld& world,
               OverlayStore& overlays);

}  // namespace overland
