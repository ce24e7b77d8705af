#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "planner/costmap/cell_layer.h"
#include "planner/costmap/costmap_tile.h"
#include "planner/costmap/feature_layer.h"
#include "planner/costmap/permissions.h"
#include "planner/costmap/resolution.h"
#include "planner/costmap/road_layer.h"
#include "planner/costmap/view_layer.h"
#include "planner/costmap/zone_layer.h"

namespace overland {

// The obstacles, zones and surfaces of a world as one entity meets them in one plane, gathered a tile at a
// time when first asked for.
class Costmap {
 public:
  // The references must outlive this.
  Costmap(const Frame& frame, const Grid& grid, const Permissions& permissions, ElevationSampler& elevation,
          const Resolution& resolution);

  // Uses the tiles of another costmap with the same settings, which must outlive this and make no more.
  void share_tiles_of(const Costmap& other) { shared_ = &other; }

  const CostmapTile& tile_at(TileIndex tile) {
    const CostmapTile*& recent = recent_[(tile.y & 7) * 8 + (tile.x & 7)];
    if (recent == nullptr || recent->tile != tile) {
      recent = &find(tile);
    }
    return *recent;
  }
  const CostmapTile& tile_at(PlanePoint point) { return tile_at(TileIndex::of(grid_.cell(point))); }

  // Null if the segment's ends are in different tiles.
  const CostmapTile* tile_holding(const PlaneSegment& segment) {
    // Segments come in runs along a route, so most lie well inside the tile of the one before.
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

  // Calls `visit(obstacle edge)`, perhaps repeatedly, for at least each obstacle edge within the entity's
  // clearance of a segment. Stops, and returns true, when `visit` does.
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

  // An obstacle edge that a segment comes too near, or null. A segment wholly inside an area meets no edge,
  // so ask area_at about that.
  const ObstacleEdge* obstacle(const PlaneSegment& segment, Hazards avoided = kOffRoadHazards);

  // An impassable area or closed zone that holds a point, or null.
  const Obstacle* area_at(PlanePoint point, Hazards avoided = kOffRoadHazards);

  // Whether a move off road meets no obstacle.
  bool is_clear(const PlaneSegment& move) {
    return obstacle(move) == nullptr && area_at(move.from) == nullptr;
  }

  // Whether the entity may stand here off road, as far as obstacles and voids go.
  bool is_open(PlanePoint point) {
    return is_clear({point, point}) && !std::isnan(elevation_.height_m(point));
  }

  // Whether a move meets a closed zone or gate, which stop travel on roads too.
  bool is_closed(const PlaneSegment& move) {
    return has_closures_ && (obstacle(move, kClosed) != nullptr || area_at(move.from, kClosed) != nullptr);
  }

  // The greatest penalty of the obstacle edges that a move off road crosses.
  float crossing_penalty_s(const PlaneSegment& move);
  bool may_have_penalties() const { return may_have_penalties_; }  // In the tiles made so far.

  const Surface& surface_at_nearest_node(PlanePoint point) {
    return tile_at(point).surface_at_nearest_node(grid_, point);
  }
  Surface surface_at(PlanePoint point);
  Way way_at(PlanePoint point) { return surface_at(point).way; }
  float cost_factor_at(PlanePoint point, bool on_road);  // Of the zones alone.
  bool is_unmapped(PlanePoint point) { return tile_at(point).is_unmapped(point); }

  // Whether a segment is all on open ground, far from any other surface.
  bool is_plain(const PlaneSegment& segment) {
    return !grid_.any_tile(segment, [&](TileIndex tile) { return !tile_at(tile).surface_at.empty(); });
  }

  // The finest elevation cells under a segment.
  CellSize cell_size(const PlaneSegment& segment);

  std::span<const ZoneLayer::PlacedZone> zones() const { return zone_layer_.zones(); }
  const ViewLayer& views() const { return view_layer_; }
  double clearance_m() const { return clearance_m_; }
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  const CostmapTile& find(TileIndex tile);
  void add_voids(CostmapTile& map_tile, const PlaneBox& box);

  const Grid& grid_;
  const Permissions& permissions_;
  ElevationSampler& elevation_;
  double clearance_m_;
  bool is_coarse_;
  bool thins_roads_;
  bool has_closures_;
  bool may_have_penalties_ = false;
  FeatureLayer feature_layer_;
  RoadLayer road_layer_;
  CellLayer cell_layer_;
  ZoneLayer zone_layer_;
  ViewLayer view_layer_;
  const Costmap* shared_ = nullptr;
  std::unordered_map<std::uint64_t, CostmapTile> tiles_;
  std::array<const CostmapTile*, 64> recent_{};
  const CostmapTile* last_ = nullptr;
  PlaneBox last_inside_{{1, 1}, {0, 0}};  // Empty at first.

  std::size_t memory_bytes_ = 0;
};

}  // namespace overland
