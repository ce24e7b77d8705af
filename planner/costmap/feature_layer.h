#pragma once

#include <vector>

#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/permissions.h"

namespace overland {

// The costmap's layer of a world's vector features: obstacles, water and land cover.
class FeatureLayer {
 public:
  // The references must outlive this.
  FeatureLayer(const Frame& frame, const Permissions& permissions)
      : frame_(frame), permissions_(permissions) {}

  void add_to(CostmapTile& map_tile, const PlaneBox& box);

 private:
  void add_piece(const Piece& piece, CostmapTile& map_tile, const PlaneBox& box) const;

  ObstacleEdge closed_gate(const Piece& piece, const Feature& gate) const;

  const Frame& frame_;
  const Permissions& permissions_;
  std::vector<Piece> pieces_;
};

}  // namespace overland
