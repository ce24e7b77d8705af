#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "overland/metric.h"
#include "planner/costmap/grid.h"
#include "planner/costmap/rules.h"
#include "planner/costmap/shape.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// What an obstacle edge bounds, as bits.
using Hazards = std::uint16_t;
// A feature or a raster's cell that blocks. The clearance applies to these alone.
constexpr Hazards kImpassable = 1;
constexpr Hazards kSolid = 2;  // A building or barrier: not even a road's corner is cut through it.
constexpr Hazards kVoid = 4;
constexpr Hazards kClosed = 8;        // A closed zone or gate, which stops travel on roads too.
constexpr Hazards kOpenWater = 16;    // Water that the entity may enter.
constexpr Hazards kKeepOut = 32;      // See KeepOut.
constexpr Hazards kMapEdge = 64;      // Where unmapped ground begins.
constexpr Hazards kClosedRoad = 128;  // Its surface may be crossed, but not travelled along.
constexpr Hazards kLostSpan = 256;    // The ground under and beside a bridge that an overlay closes.
constexpr Hazards kOffRoadHazards = kImpassable | kVoid | kClosed | kKeepOut | kClosedRoad | kLostSpan;

// Even with no clearance, this much is kept from every obstacle, so that rounding never puts a route on one.
constexpr double kTouchM = 0.03;

// The penalty for what a mover does only when there is no other way, such as leaving the map.
constexpr float kLastResortS = 7200;

struct ObstacleEdge {
  PlaneSegment segment;
  double radius_m = 0;  // Of a buffered zone, or half the width of a road.
  Hazards hazards = 0;
  const Feature* feature = nullptr;  // Null for a void or a zone.
  float penalty_s = 0;               // For crossing it off road, where that is allowed only as a last resort.

  // Whether this edge blocks a move. Every stage of a plan uses this one test.
  bool stops(const PlaneSegment& move, Hazards avoided, double clearance_m) const {
    return (hazards & avoided) != 0 && (hazards != kClosedRoad || runs_beside(move)) &&
           within(segment, move, reach_m(clearance_m));
  }
  // Whether a move is within 30 degrees of parallel to this edge. That leaves at least two of a grid's four
  // axes to cross it by.
  bool runs_beside(const PlaneSegment& move) const {
    const PlanePoint a = segment.to - segment.from;
    const PlanePoint b = move.to - move.from;
    return 4 * cross(a, b) * cross(a, b) < dot(a, a) * dot(b, b);
  }
  double reach_m(double clearance_m) const {
    return radius_m + kTouchM + ((hazards & kImpassable) != 0 ? clearance_m : 0);
  }
};

// The ground underfoot, off preferred roads.
struct Surface {
  Going going;
  float cost_factor = 1;
  TypeIndex type = 0;
  Way way = Way::kOffRoad;

  // Of land cover, or of water that does not block.
  static Surface of(const Feature& area, const Rules& rules) {
    const bool is_water = area.kind == Kind::kWater || area.kind == Kind::kRiver;
    return {.going = rules.across(area), .type = area.type, .way = is_water ? Way::kWater : Way::kOffRoad};
  }

  // The surface of a step that spends half its length on each of two.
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
  bool is_unmapped = false;  // Such ground is costly off road only.
};

// All that stands or lies on one tile and its padding, for one entity.
struct CostmapTile {
  TileIndex tile;
  CellSize cell;
  std::vector<Shape> shapes;
  bool is_rough = false;  // See KeepOut.

  std::vector<Obstacle> areas;
  std::vector<std::uint8_t> inside;  // By padded node: whether an obstacle holds it. May be empty.

  std::vector<ObstacleEdge> obstacle_edges;
  bool has_penalties = false;  // Whether any of them has one.
  // The obstacle edges within reach of each padded cell are `binned[bin_ends[i - 1]]` up to `bin_ends[i]`.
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

  // The greatest penalty of the obstacle edges in a bin that a move off road crosses, or kRefused if one of
  // them blocks the move.
  float penalty_s(const PlaneSegment& move, std::span<const std::uint32_t> in_bin, double clearance_m) const {
    float greatest_s = 0;
    for (const std::uint32_t i : in_bin) {
      const ObstacleEdge& edge = obstacle_edges[i];
      if (edge.stops(move, kOffRoadHazards, clearance_m)) {
        return kRefused;
      }
      greatest_s = edge.penalty_s > greatest_s && crossing(move, edge.segment) ? edge.penalty_s : greatest_s;
    }
    return greatest_s;
  }

  bool is_unmapped(PlanePoint point) const {
    return std::ranges::any_of(
        costly_zones, [&](const Cover& zone) { return zone.is_unmapped && zone.shape->contains(point); });
  }

  const Surface& surface_of(int padded_node) const {
    return surfaces[surface_at.empty() ? 0 : surface_at[padded_node]];
  }

  // Of a point in the tile, or up to a node spacing outside it.
  const Surface& surface_at_nearest_node(const Grid& grid, PlanePoint point) const {
    if (surface_at.empty()) {
      return surfaces.front();
    }
    // Rounds to the nearest node. Counting half spacings from the padding keeps the number positive, so that
    // the cast rounds down.
    const auto nearest = [](double place) {
      return std::min(kTileSide, (static_cast<int>(2 * place + 2) + 1) / 2 - 1);
    };
    const PlanePoint place = grid.in_tile(tile, point);
    return surface_of(padded_index(nearest(place.x), nearest(place.y)));
  }

  // Adds the edges of an obstacle that reach into a box, and its area.
  void add(const Obstacle& obstacle, const PlaneBox& box);

  // The surface's index in `surfaces`, to which it is added if it is new.
  std::uint16_t index_of(const Surface& surface);

  // Makes the bins, and paints the lists over whatever `inside` and `surface_at` hold already.
  void index(const Grid& grid, double clearance_m);

  std::size_t memory_bytes() const;
};

}  // namespace overland
