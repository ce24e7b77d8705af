#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "overland/metric.h"
#include "planner/costmap/grid.h"
#include "planner/costmap/rules.h"
#include "planner/costmap/shape.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// What an outline bounds, as bits.
using Hazards = std::uint8_t;
constexpr Hazards kImpassable = 1;  // A feature that blocks. The clearance applies to these alone.
constexpr Hazards kSolid =
    2;  // A building or barrier that blocks: not even a road's corner is cut through it.
constexpr Hazards kVoid = 4;
constexpr Hazards kClosedZone = 8;
constexpr Hazards kOpenWater = 16;  // Water that the entity may enter.
constexpr Hazards kOffRoadHazards = kImpassable | kVoid | kClosedZone;

// Even with no clearance, this much is kept from every obstacle, so that rounding never puts a route on one.
constexpr double kTouchM = 0.03;

struct ObstacleEdge {
  PlaneSegment segment;
  double radius_m = 0;  // Of a buffered zone.
  Hazards hazards = 0;
  const Feature* feature = nullptr;  // Null for a void or a zone.

  // The one obstacle test.
  bool stops(const PlaneSegment& move, Hazards avoided, double clearance_m) const {
    return (hazards & avoided) != 0 && within(segment, move, reach_m(clearance_m));
  }
  double reach_m(double clearance_m) const {
    return radius_m + kTouchM + ((hazards & kImpassable) != 0 ? clearance_m : 0);
  }
};

// The ground underfoot, off preferred lines.
struct Surface {
  Going going;
  float cost_factor = 1;
  TypeIndex type = 0;
  Way way = Way::kOffRoad;

  // Of a step that spends half its length on each.
  static Surface between(const Surface& from, const Surface& to) {
    return {.going = {.speed_limit_mps = 2 / (1 / from.going.speed_limit_mps + 1 / to.going.speed_limit_mps),
                      .time_factor = (from.going.time_factor + to.going.time_factor) / 2},
            .cost_factor = (from.cost_factor + to.cost_factor) / 2,
            .type = from.type,
            .way = from.way};
  }
};

struct Obstacle {
  const Shape* shape = nullptr;
  Hazards hazards = 0;
  const Feature* feature = nullptr;
};

struct Cover {
  const Shape* shape = nullptr;
  Surface surface;
};

// All that stands or lies on one tile and its padding, for one entity.
struct CostmapTile {
  TileIndex tile;
  CellSize cell;
  std::vector<Shape> shapes;

  std::vector<Obstacle> areas;
  std::vector<std::uint8_t> inside;  // By padded node: whether in one of `areas`. Empty if they are.

  std::vector<ObstacleEdge> obstacle_edges;
  // The outlines within reach of each padded cell are `binned[bin_ends[i - 1]]` up to `bin_ends[i]`.
  std::vector<std::uint32_t> bin_ends;
  std::vector<std::uint32_t> binned;

  std::vector<Cover> covers;              // Where they overlap, the last wins.
  std::vector<Cover> costly_zones;        // Where they overlap, the greatest factor wins.
  std::vector<Surface> surfaces;          // Each distinct surface here; open ground is first.
  std::vector<std::uint16_t> surface_at;  // By padded node. Empty if all is open ground.

  std::span<const std::uint32_t> bin(int x, int y) const {
    if (obstacle_edges.empty()) {
      return {};
    }
    const int index = padded_index(x, y);
    const std::uint32_t begin = index == 0 ? 0 : bin_ends[index - 1];
    return std::span(binned).subspan(begin, bin_ends[index] - begin);
  }

  const Surface& surface_of(int padded_node) const {
    return surfaces[surface_at.empty() ? 0 : surface_at[padded_node]];
  }

  // Of a point in the tile, or up to a node spacing outside it.
  const Surface& surface_at_nearest_node(const Grid& grid, PlanePoint point) const {
    if (surface_at.empty()) {
      return surfaces.front();
    }
    // Counted from the padding nothing is below zero, and whole halves give the nearest node.
    const auto nearest = [](double place) {
      return std::min(kTileSide, (static_cast<int>(2 * place + 2) + 1) / 2 - 1);
    };
    const PlanePoint place = grid.in_tile(tile, point);
    return surface_of(padded_index(nearest(place.x), nearest(place.y)));
  }

  // Fills in `inside`, the bins and the surfaces, from the lists.
  void index(const Grid& grid, double clearance_m);

  std::size_t memory_bytes() const;
};

}  // namespace overland
