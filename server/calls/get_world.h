#pragma once

#include "overland/v1/world.pb.h"
#include "server/call.h"

namespace overland {

Reply<v1::GetWorldResponse> get_world(const v1::GetWorldRequest& request, Work& work);

}  // namespace overland
