#pragma once

#include <string>
#include <vector>

#include "overland/v1/field.pb.h"

namespace overland {

// The longest time comes first, so that a viewer draws the shorter ones over it.
std::string geojson_of(std::vector<v1::Reach> reaches);

}  // namespace overland
