#pragma once

#include <string>

#include "overland/v1/plan.pb.h"
#include "overland/v1/units.pb.h"

namespace overland {

// Describes a route in a few lines, for a person to read.
std::string summarise(const v1::MakePathResponse& response);

// A line for each step: how far along it begins, the turn into it, and its road.
std::string route_card(const v1::Path& path);

// Describes a unit's move in a few lines, followed by its march table.
std::string march_summary(const v1::UnitPlan& plan);

}  // namespace overland
