#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/permissions.h"

namespace overland {

// The costmap's layer of an overlay's zones and a plan's keep-outs.
class ZoneLayer {
 public:
  struct PlacedZone {
    Shape shape;
    std::optional<double> cost_factor;  // Unset: closed.
    const Zone* zone = nullptr;
  };

  ZoneLayer(const Frame& frame, const Permissions& permissions);

  std::span<const PlacedZone> zones() const { return zones_; }

  // The tile points into this layer from then on.
  void add_to(CostmapTile& map_tile, const PlaneBox& box) const;

 private:
  std::vector<PlacedZone> zones_;
  std::vector<std::pair<Shape, KeepOut>> keep_outs_;
};

}  // namespace overland
