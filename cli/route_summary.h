#pragma once

#include <string>

#include "overland/v1/plan.pb.h"

namespace overland {

// Describes a route in a few lines, for a person to read.
std::string summarise(const v1::MakePathResponse& response);

}  // namespace overland
