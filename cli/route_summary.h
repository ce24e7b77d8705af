#pragma once

#include <string>

#include "overland/v1/plan.pb.h"

namespace overland {

// A few lines for a person.
std::string summarise(const v1::MakePathResponse& response);

}  // namespace overland
