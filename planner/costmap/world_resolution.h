#pragma once

#include <algorithm>

#include "planner/costmap/resolution.h"

namespace overland {

// For work that spreads over a whole world. The spacing suits a journey across a third of it, up to the
// longest that the finer spacings serve.
inline Resolution resolution_for_world(const SearchOptions& options, const World& world, const Frame& frame) {
  constexpr double kLongestJourneyM = 50'000;
  const Extent& extent = world.report().extent;
  const double across_m = distance(to_surface({extent.south_deg, extent.west_deg, 0}),
                                   to_surface({extent.north_deg, extent.east_deg, 0}));
  return choose_resolution(options, std::min(across_m / 3, kLongestJourneyM),
                           ElevationSampler(world, frame).cell_size({}));
}

}  // namespace overland
