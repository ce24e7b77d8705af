#pragma once

#include <optional>
#include <string_view>

#include "terrain/features/feature.h"
#include "terrain/gis/tags.h"

namespace overland {

// What OpenStreetMap's tags say of the rules of a road. `type` is such as "road.track".

Oneway oneway_of(std::string_view type, const Tags& tags);
std::optional<float> weight_limit_t(const Tags& tags);
RoadAttributes road_attributes_of(std::string_view type, const Tags& tags, double length_m);

// The limits that a point sets on its road, and whom it stops. `barrier` is such as "bollard", or empty.
RoadAttributes point_attributes_of(const Tags& tags, const std::string& barrier);

// Whether a barrier lets only walkers through, as a stile does.
bool is_foot_gate(std::string_view barrier);

}  // namespace overland
