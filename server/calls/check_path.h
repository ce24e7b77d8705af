#pragma once

#include "overland/v1/fleet.pb.h"
#include "server/call.h"

namespace overland {

Reply<v1::CheckPathResponse> check_path_call(const v1::CheckPathRequest& request, Work& work);

}  // namespace overland
