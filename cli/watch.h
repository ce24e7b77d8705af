#pragma once

#include "engine/calls/client.h"
#include "overland/v1/plan.pb.h"

namespace overland {

// As MakePath, and a terminal shows how a long plan is getting on.
Reply<v1::MakePathResponse> plan_with_progress(Client& client, const v1::MakePathRequest& request);

}  // namespace overland
