#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/permissions.h"

namespace overland {

// The obstacles, zones and surfaces of a world as one entity meets them in one plane, gathered a tile at a
// time when first asked for.
class Costmap {
 public:
  struct PlacedZone {
    Shape shape;
    std::optional<double> cost_factor;  // Unset: closed.
  };

  // All arguments must outlive this.
  Costmap(const World& world, const Frame& frame, const Grid& grid, const Permissions& permissions,
          ElevationSampler& elevation);

  const CostmapTile& tile_at(TileIndex tile) {
    const CostmapTile*& recent = recent_[(tile.y & 7) * 8 + (tile.x & 7)];
    if (recent == nullptr || recent->tile != tile) {
      recent = &find(tile);
    }
    return *recent;
  }
  const CostmapTile& tile_at(PlanePoint point) { return tile_at(TileIndex::of(grid_.cell(point))); }

  // Null if the leg's ends are in different tiles.
  const CostmapTile* tile_holding(const PlaneSegment& segment) {
    // Legs come in runs along a route, so most lie well inside the tile of the one before.
    if (last_inside_.contains(segment.from) && last_inside_.contains(segment.to)) {
      return last_;
    }
    const TileIndex tile = TileIndex::of(grid_.cell(segment.from));
    if (tile != TileIndex::of(grid_.cell(segment.to))) {
      return nullptr;
    }
    last_ = &tile_at(tile);
    last_inside_ =
        PlaneBox{grid_.point(tile.node(0, 0)), grid_.point(tile.node(kTileSide, kTileSide))}.grown(-1e-3);
    return last_;
  }

  // Calls `visit(outline)`, perhaps repeatedly, for at least each outline within the entity's clearance of
  // a leg. Stops, and returns true, when `visit` does.
  template <class Visit>
  bool any_obstacle_edge(const PlaneSegment& segment, const Visit& visit) {
    const auto any_in = [&](const CostmapTile& here) {
      return !here.obstacle_edges.empty() &&
             any_square(grid_.in_tile(here.tile, segment), 0, 0, kTileSide - 1, [&](int x, int y) {
               return std::ranges::any_of(here.bin(x, y),
                                          [&](std::uint32_t i) { return visit(here.obstacle_edges[i]); });
             });
    };
    const CostmapTile* only = tile_holding(segment);
    return only != nullptr ? any_in(*only)
                           : grid_.any_tile(segment, [&](TileIndex tile) { return any_in(tile_at(tile)); });
  }

  // An outline that a leg comes too near, or null. A leg wholly inside an area meets none: see area_at.
  const ObstacleEdge* obstacle(const PlaneSegment& segment, Hazards avoided = kOffRoadHazards);

  // An impassable area or closed zone that holds a point, or null.
  const Obstacle* area_at(PlanePoint point, Hazards avoided = kOffRoadHazards);

  const Surface& surface_at_nearest_node(PlanePoint point) {
    return tile_at(point).surface_at_nearest_node(grid_, point);
  }
  Surface surface_at(PlanePoint point);
  Way way_at(PlanePoint point) { return surface_at(point).way; }
  float cost_factor_at(PlanePoint point);

  // Whether a leg is all on open ground, far from any other surface.
  bool is_plain(const PlaneSegment& segment) {
    return !grid_.any_tile(segment, [&](TileIndex tile) { return !tile_at(tile).surface_at.empty(); });
  }

  // The finest elevation cells under a leg.
  CellSize cell_size(const PlaneSegment& segment);

  std::span<const PlacedZone> zones() const { return zones_; }
  double clearance_m() const { return clearance_m_; }
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  const CostmapTile& find(TileIndex tile);
  void add_features(CostmapTile& map_tile, const PlaneBox& box);
  void add_zones(CostmapTile& map_tile, const PlaneBox& box) const;
  void add_voids(CostmapTile& map_tile, const PlaneBox& box);

  const World& world_;
  const Frame& frame_;
  const Grid& grid_;
  const Permissions& permissions_;
  ElevationSampler& elevation_;
  double clearance_m_;
  std::vector<PlacedZone> zones_;
  std::unordered_map<std::uint64_t, CostmapTile> tiles_;
  std::array<const CostmapTile*, 64> recent_{};
  const CostmapTile* last_ = nullptr;
  PlaneBox last_inside_{{1, 1}, {0, 0}};  // Empty at first.
  std::vector<Piece> pieces_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace overland
