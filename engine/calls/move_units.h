#pragma once

#include "engine/dispatch/method.h"
#include "overland/v1/units.pb.h"

namespace overland {

Reply<void> move_units(const v1::MoveUnitsRequest& request, Work& work, Stream<v1::MoveUnitsResponse> stream);
void name_units(const v1::MoveUnitsRequest& request, Call& call);

}  // namespace overland
