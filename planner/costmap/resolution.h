#pragma once

#include "planner/model/request.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// How finely the ground is sampled.
struct Resolution {
  double node_spacing_m = 10;
  double road_node_spacing_m = 10;
  // For the coarse search of a fast plan, whose route only shows the way and is never delivered: how many
  // times further apart than usual it reads heights, and whether its roads lose their small bends.
  double coarser_by = 1;
  bool thins_roads = false;
};

// The spacings that a request gives, or else ones that suit a journey of this length on such elevation cells.
Resolution choose_resolution(const SearchOptions& options, double distance_m, const CellSize& cell);

}  // namespace overland
