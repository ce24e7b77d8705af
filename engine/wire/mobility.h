#pragma once

#include "engine/validation/request_path.h"
#include "overland/v1/mobility.pb.h"
#include "planner/model/mobility.h"
#include "planner/model/overrides.h"
#include "planner/model/request.h"

namespace overland {

// Checks sizes and enums only: with_overrides() knows the ranges and the names.
MobilityOverrides read_mobility(const v1::Mobility& mobility, const RequestPath& at);

MoveType read_move_type(v1::MoveType move_type, const RequestPath& at);

void write_mobility(const Mobility& mobility, v1::Mobility& message);

}  // namespace overland
