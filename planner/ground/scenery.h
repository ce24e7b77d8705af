#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "planner/ground/block.h"
#include "planner/ground/permissions.h"

namespace overland {

// The obstacles, zones and surfaces of a world as one entity meets them in one plane, gathered a tile at a
// time when first asked for.
class Scenery {
 public:
  struct PlacedZone {
    Shape shape;
    std::optional<double> cost_factor;  // Unset: closed.
  };

  // All arguments must outlive this.
  Scenery(const World& world, const Frame& frame, const Grid& grid, const Permissions& permissions,
          Relief& relief);

  const Block& block(TileIndex tile) {
    const Block*& recent = recent_[(tile.y & 7) * 8 + (tile.x & 7)];
    if (recent == nullptr || recent->tile != tile) {
      recent = &find(tile);
    }
    return *recent;
  }
  const Block& block(PlanePoint point) { return block(TileIndex::of(grid_.cell(point))); }

  // Null if the leg's ends are in different tiles.
  const Block* block_holding(const PlaneSegment& leg) {
    // Legs come in runs along a route, so most lie well inside the tile of the one before.
    if (last_inside_.contains(leg.from) && last_inside_.contains(leg.to)) {
      return last_;
    }
    const TileIndex tile = TileIndex::of(grid_.cell(leg.from));
    if (tile != TileIndex::of(grid_.cell(leg.to))) {
      return nullptr;
    }
    last_ = &block(tile);
    last_inside_ =
        PlaneBox{grid_.point(tile.node(0, 0)), grid_.point(tile.node(kTileSide, kTileSide))}.grown(-1e-3);
    return last_;
  }

  // Calls `visit(outline)`, perhaps repeatedly, for at least each outline within the entity's clearance of
  // a leg. Stops, and returns true, when `visit` does.
  template <class Visit>
  bool any_outline(const PlaneSegment& leg, const Visit& visit) {
    const auto any_in = [&](const Block& here) {
      return !here.outlines.empty() &&
             any_square(grid_.in_tile(here.tile, leg), 0, 0, kTileSide - 1, [&](int x, int y) {
               return std::ranges::any_of(here.bin(x, y),
                                          [&](std::uint32_t i) { return visit(here.outlines[i]); });
             });
    };
    const Block* only = block_holding(leg);
    return only != nullptr ? any_in(*only)
                           : grid_.any_tile(leg, [&](TileIndex tile) { return any_in(block(tile)); });
  }

  // An outline that a leg comes too near, or null. A leg wholly inside an area meets none: see area_at.
  const Outline* obstacle(const PlaneSegment& leg, Hazards avoided = kOffRoadHazards);

  // An impassable area or closed zone that holds a point, or null.
  const Obstacle* area_at(PlanePoint point, Hazards avoided = kOffRoadHazards);

  const Surface& surface_at_nearest_node(PlanePoint point) {
    return block(point).surface_at_nearest_node(grid_, point);
  }
  Surface surface_at(PlanePoint point);
  Way way_at(PlanePoint point) { return surface_at(point).way; }
  float cost_factor_at(PlanePoint point);

  // Whether a leg is all on open ground, far from any other surface.
  bool is_plain(const PlaneSegment& leg) {
    return !grid_.any_tile(leg, [&](TileIndex tile) { return !block(tile).surface_at.empty(); });
  }

  // The finest elevation cells under a leg.
  CellSize cell_size(const PlaneSegment& leg);

  std::span<const PlacedZone> zones() const { return zones_; }
  double clearance_m() const { return clearance_m_; }
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  const Block& find(TileIndex tile);
  void add_features(Block& block, const PlaneBox& box);
  void add_zones(Block& block, const PlaneBox& box) const;
  void add_voids(Block& block, const PlaneBox& box);

  const World& world_;
  const Frame& frame_;
  const Grid& grid_;
  const Permissions& permissions_;
  Relief& relief_;
  double clearance_m_;
  std::vector<PlacedZone> zones_;
  std::unordered_map<std::uint64_t, Block> blocks_;
  std::array<const Block*, 64> recent_{};
  const Block* last_ = nullptr;
  PlaneBox last_inside_{{1, 1}, {0, 0}};  // Empty at first.
  std::vector<Piece> pieces_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace overland
