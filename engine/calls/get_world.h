#pragma once

#include "engine/dispatch/call.h"
#include "overland/v1/world.pb.h"

namespace overland {

Reply<v1::GetWorldResponse> get_world(const v1::GetWorldRequest& request, Work& work);

}  // namespace overland
