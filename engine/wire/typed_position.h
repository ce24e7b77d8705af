#pragma once

#include <string_view>

#include "overland/v1/position.pb.h"

namespace overland {

// Whatever parse_position() takes, a Position as JSON, or the name of a place in the built-in sample. Throws
// Failure.
v1::Position position_from(std::string_view text);

}  // namespace overland
