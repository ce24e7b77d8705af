#pragma once

#include <memory>
#include <string>

#include "overland/v1/overlay.pb.h"
#include "planner/model/request.h"
#include "server/overlay_store.h"
#include "server/wire/field.h"
#include "server/worlds.h"

namespace overland {

// Null if the overlay changes nothing.
std::shared_ptr<const Overlay> read_overlay(const v1::Overlay& overlay, const ServedWorld& world,
                                            const Field& at);

// Gives a mover the overlay that a request's `overlay_hash` names, if it names one. `at` is the request.
// Throws Refused, with FAILED_PRECONDITION, if the server lacks it.
void use_kept_overlay(const std::string& hash, OverlayStore& overlays, const Field& at, Mover& mover);

}  // namespace overland
