#pragma once

#include "overland/v1/mobility.pb.h"
#include "planner/model/mobility.h"
#include "planner/model/overrides.h"
#include "planner/model/request.h"
#include "server/wire/field.h"

namespace overland {

// Checks sizes and enums only: with_overrides() knows the ranges and the names.
MobilityOverrides read_mobility(const v1::Mobility& mobility, const Field& at);

MoveType read_move_type(v1::MoveType move_type, const Field& at);

void write_mobility(const Mobility& mobility, v1::Mobility& message);

}  // namespace overland
