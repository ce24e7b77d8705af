#pragma once

#include "engine/dispatch/call.h"
#include "overland/v1/fleet.pb.h"

namespace overland {

Reply<v1::CheckPathResponse> check_path_call(const v1::CheckPathRequest& request, Work& work);

}  // namespace overland
