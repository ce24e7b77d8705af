#pragma once

#include "base/control.h"
#include "overland/v1/units.pb.h"
#include "planner/units/unit.h"

namespace overland {

// All but the world's version.
void write_unit_plan(const UnitPlan& plan, const Control& control, v1::UnitPlan& message);

}  // namespace overland
