#pragma once

#include <memory>
#include <string>

#include "overland/v1/fleet.pb.h"
#include "planner/request.h"
#include "server/call.h"
#include "server/wire/field.h"

namespace overland {

Reply<v1::PutOverlayResponse> put_overlay(const v1::PutOverlayRequest& request, Work& work);

// Gives a mover the overlay that a request's `overlay_hash` names, if it names one. `at` is the request.
// Throws Refused, with FAILED_PRECONDITION, if the server lacks it.
void use_kept_overlay(const std::string& hash, Service& service, const Field& at, Mover& mover);

}  // namespace overland
