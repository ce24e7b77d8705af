#pragma once

#include "engine/dispatch/method.h"
#include "overland/v1/going.pb.h"

namespace overland {

Reply<void> get_going_grid(const v1::GetGoingGridRequest& request, Work& work,
                           Stream<v1::GetGoingGridResponse> stream);

}  // namespace overland
