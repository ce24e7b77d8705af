#pragma once

#include <memory>
#include <string>

#include "engine/validation/request_path.h"
#include "engine/worlds/overlay_store.h"
#include "engine/worlds/worlds.h"
#include "overland/v1/overlay.pb.h"
#include "planner/model/request.h"

namespace overland {

// Null if the overlay changes nothing.
std::shared_ptr<const Overlay> read_overlay(const v1::Overlay& overlay, const ServedWorld& world,
                                            const RequestPath& at);

// Gives a mover the overlay that a request's `overlay_hash` names, if it names one. `at` is the request.
// Throws Refused, with FAILED_PRECONDITION, if the server lacks it.
void use_kept_overlay(const std::string& hash, OverlayStore& overlays, const RequestPath& at, Mover& mover);

}  // namespace overland
