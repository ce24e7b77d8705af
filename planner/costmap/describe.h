// Names for what is in a mover's way, as messages give them.
#pragma once

#include <string>

#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/permissions.h"
#include "planner/costmap/slope_sampler.h"
#include "terrain/world.h"

namespace overland {

// Its type alone: "river.stream".
std::string describe_type(const World& world, const Feature& feature);

// With its name or id: `water "Long Lake"`, "barrier.fence (id way/12)".
std::string describe(const World& world, const Feature& feature);

// Names the feature, if there is one; else gives "a closed zone" or the like.
std::string describe_obstacle(const World& world, Hazards hazards, const Feature* feature);

// A road that the mover may not take one way, with its id and the rule: `road.service (way/7: bollard)`.
std::string describe_closed_road(const Permissions& permissions, const Feature& road, bool forward);

// What can refuse a step that meets no obstacle: "slopes over 30%", or the like.
std::string describe_refusals(const Mobility& mobility, const SlopeLimits& limits);

}  // namespace overland
