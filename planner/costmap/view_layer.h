#pragma once

#include <vector>

#include "planner/costmap/costmap_tile.h"
#include "planner/sight/sight.h"

namespace overland {

// The costmap's layer of the ground on which observers would see the mover. Observers that only measure are
// no part of it.
class ViewLayer {
 public:
  // The references must outlive this.
  ViewLayer(const Frame& frame, const Sight& sight, ElevationSampler& elevation);

  bool empty() const { return watches_.empty(); }

  // Raises the cost factors of the nodes that are seen. The tile has been indexed.
  void add_to(CostmapTile& map_tile, const Grid& grid) const;

  // 1 out of sight. The mover stands at `height_m` above the ellipsoid, or on the ground if that is NaN.
  float cost_factor_at(PlanePoint point, double height_m) const;

 private:
  struct PlacedWatch {
    const View* view;
    float cost_factor;
    PlanePoint at;
    double reach_m;
  };

  float cost_factor_among(std::span<const PlacedWatch> watches, PlanePoint point, double height_m) const;

  const Frame& frame_;
  ElevationSampler& elevation_;
  double mover_height_m_;
  std::vector<PlacedWatch> watches_;  // The costliest is first.
};

}  // namespace overland
