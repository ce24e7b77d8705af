#pragma once

#include <memory>

#include "overland/v1/overlay.pb.h"
#include "planner/overlay.h"
#include "server/wire/field.h"
#include "server/worlds.h"

namespace overland {

// Null if the overlay changes nothing.
std::shared_ptr<const Overlay> read_overlay(const v1::Overlay& overlay, const ServedWorld& world,
                                            const Field& at);

}  // namespace overland
