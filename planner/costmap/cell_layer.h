#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/permissions.h"

namespace overland {

// The costmap's layer of rasters: land cover, and those that a profile closes in part. A closed cell is an
// obstacle with the cell's own outline, however far apart the grid's nodes are.
class CellLayer {
 public:
  // The references must outlive this.
  CellLayer(const Permissions& permissions, ElevationSampler& elevation);

  // With `nodes_only`, cells are read at the grid's nodes and get no outlines.
  void add_to(CostmapTile& map_tile, const Grid& grid, const PlaneBox& box, bool nodes_only);

  // The closed cell that holds a point, or null. It has no shape.
  const Obstacle* obstacle_at(PlanePoint point);

  // Of the land cover raster. Open ground where there is none.
  Surface surface_at(PlanePoint point);

 private:
  // A raster that closes some of its cells to the mover.
  struct ClosingRaster {
    std::size_t raster = 0;
    // Zero for a value that is open, and otherwise one more than an index into `obstacles_`.
    std::function<int(float)> obstacle_of;
  };

  int add_obstacle(const Feature& feature);
  void close_land_cover();
  Surface surface_of(float land_cover_class) const;

  const Rules& rules_;
  const LandCoverRaster* land_cover_;  // May be null.
  ElevationSampler& elevation_;
  std::vector<ClosingRaster> closing_;
  std::deque<Feature> stand_ins_;  // They name rasters in messages.
  std::vector<Obstacle> obstacles_;
};

}  // namespace overland
