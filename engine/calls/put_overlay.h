#pragma once

#include "engine/dispatch/call.h"
#include "overland/v1/fleet.pb.h"

namespace overland {

Reply<v1::PutOverlayResponse> put_overlay(const v1::PutOverlayRequest& request, Work& work);

}  // namespace overland
