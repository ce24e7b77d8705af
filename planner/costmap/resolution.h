#pragma once

#include "planner/costmap/grid.h"
#include "planner/model/request.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// How finely the ground is sampled.
struct Resolution {
  double node_spacing_m = 10;
  double road_node_spacing_m = 10;
  int directions = kFan;    // Of the edges from a node, unless the metric charges for turns.
  bool finds_gaps = false;  // Whether a gap in a barrier gets nodes of its own, where the grid might miss it.
  // For the search of a guide: how many times further apart than usual it reads heights, and whether its
  // roads lose their small bends.
  double coarser_by = 1;
  bool thins_roads = false;
};

// Whether a request says how its grid is to be laid. It then gets that grid and no other, with eight
// directions.
bool fixes_grid(const SearchOptions& options);

// The spacings that a request gives, or else ones that suit a journey of this length on such elevation cells.
Resolution choose_resolution(const SearchOptions& options, double distance_m, const CellSize& cell);

}  // namespace overland
