#pragma once

#include <string>

#include "overland/v1/plan.pb.h"

namespace overland {

// Describes a route in a few lines, for a person to read.
std::string summarise(const v1::MakePathResponse& response);

// A line for each step: how far along it begins, the turn into it, and its road.
std::string route_card(const v1::Path& path);

}  // namespace overland
