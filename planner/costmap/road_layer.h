#pragma once

#include <vector>

#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/permissions.h"

namespace overland {

// How far to each side of a lost bridge (one that an overlay closes) the ground is closed too, for its
// embankments, its piers and its rubble.
constexpr double kLostSpanMarginM = 16;

// The costmap's layer of roads and railways as they hinder travel off road: surfaces not to be travelled
// along, lost bridges, and lines that are crossed only as a last resort.
class RoadLayer {
 public:
  // The references must outlive this.
  RoadLayer(const Frame& frame, const Permissions& permissions) : frame_(frame), permissions_(permissions) {}

  void add_to(CostmapTile& map_tile, const PlaneBox& box);

 private:
  ObstacleEdge edge_for(FeatureIndex index) const;
  bool is_replaced(const PlaneSegment& span) const;

  const Frame& frame_;
  const Permissions& permissions_;
  std::vector<SegmentIndex> segments_;
};

}  // namespace overland
