#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "terrain/geo/plane.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {

constexpr int kTileSide = 32;
constexpr int kTileNodes = kTileSide * kTileSide;

// Arrays that describe a tile hold this many rings of its neighbours' nodes too, so that every edge has both
// ends.
constexpr int kPadding = 3;
constexpr int kPaddedSide = kTileSide + 2 * kPadding;
constexpr int kLastPadded = kTileSide + kPadding - 1;  // The greatest row or column. The least is -kPadding.
constexpr int kPaddedNodes = kPaddedSide * kPaddedSide;
constexpr int padded_index(int x, int y) { return (y + kPadding) * kPaddedSide + x + kPadding; }

// A node, or the cell that has that node as its least corner. Also a step between nodes.
struct GridIndex {
  int x = 0;
  int y = 0;
};

// The node at a padded index, counted from a tile's first.
constexpr GridIndex padded_node(int index) {
  return {index % kPaddedSide - kPadding, index / kPaddedSide - kPadding};
}

// A node has 8, 16 or 32 edges, in fans of eight. The first fan leads to the nodes next to it, and the rest
// are long edges. Each fan runs clockwise from the frame's y axis, so that the second half reverses the
// first.
constexpr int kFan = 8;
constexpr int kMostDirections = 4 * kFan;
constexpr std::array<GridIndex, kMostDirections> kSteps{
    {{0, 1}, {1, 1}, {1, 0},  {1, -1}, {0, -1},  {-1, -1}, {-1, 0}, {-1, 1},  //
     {1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2},  //
     {1, 3}, {3, 1}, {3, -1}, {1, -3}, {-1, -3}, {-3, -1}, {-3, 1}, {-1, 3},  //
     {2, 3}, {3, 2}, {3, -2}, {2, -3}, {-2, -3}, {-3, -2}, {-3, 2}, {-2, 3}}};

// How many rows or columns an edge spans.
constexpr int span_of(int direction) { return std::min(1 + direction / kFan, kPadding); }
constexpr int reverse_of(int direction) { return direction ^ 4; }

// The order in which edges win ties: straight ones first.
constexpr int direction_ranked(int rank) { return rank < kFan ? 2 * rank % kFan + rank / 4 : rank; }

struct TileIndex {
  int x = 0;
  int y = 0;

  static TileIndex of(GridIndex node) { return {node.x >> 5, node.y >> 5}; }
  GridIndex node(int column, int row) const { return {x * kTileSide + column, y * kTileSide + row}; }
  GridIndex local(GridIndex node) const { return {node.x - x * kTileSide, node.y - y * kTileSide}; }
  std::uint64_t key() const {
    return std::uint64_t{static_cast<std::uint32_t>(x)} << 32 | static_cast<std::uint32_t>(y);
  }
  friend bool operator==(const TileIndex&, const TileIndex&) = default;
};

// The padded index of a node or cell that is counted from a tile's first node.
inline bool is_in_tile(GridIndex local) { return static_cast<unsigned>(local.x | local.y) < kTileSide; }

// A square grid of nodes in a frame's plane, with one node on the origin.
class Grid {
 public:
  // The spacing is rounded to a float so that its multiples are exact, and a node has one position
  // whichever tile works it out.
  explicit Grid(double spacing_m) : spacing_m_(static_cast<float>(spacing_m)), per_metre_(1 / spacing_m_) {}

  double spacing_m() const { return spacing_m_; }

  PlanePoint point(GridIndex node) const {
    return {(node.x - kOrigin.x) * spacing_m_, (node.y - kOrigin.y) * spacing_m_};
  }

  // In node spacings from the first node of a tile.
  PlanePoint in_tile(TileIndex tile, PlanePoint point) const {
    return {point.x * per_metre_ + (kOrigin.x - tile.x * kTileSide),
            point.y * per_metre_ + (kOrigin.y - tile.y * kTileSide)};
  }
  PlaneSegment in_tile(TileIndex tile, const PlaneSegment& segment) const {
    return {in_tile(tile, segment.from), in_tile(tile, segment.to)};
  }

  GridIndex cell(PlanePoint point) const {
    const PlanePoint place = in_tile({}, point);
    return {floor_to_int(place.x), floor_to_int(place.y)};
  }

  PlaneBox padded_box(TileIndex tile, int padding = kPadding) const {
    return {point(tile.node(-padding, -padding)),
            point(tile.node(kTileSide + padding - 1, kTileSide + padding - 1))};
  }

  // Calls `visit(tile)` for each tile under a segment, until it returns true.
  template <class Visit>
  bool any_tile(const PlaneSegment& segment, const Visit& visit) const {
    const TileIndex first = TileIndex::of(cell(segment.from));
    const TileIndex last = TileIndex::of(cell(segment.to));
    if (std::abs(last.x - first.x) + std::abs(last.y - first.y) <= 1) {
      return visit(first) || (last != first && visit(last));
    }

    constexpr double kPerNode = 1.0 / kTileSide;
    constexpr int kFarthest = 1 << 24;
    return any_square({kPerNode * in_tile({}, segment.from), kPerNode * in_tile({}, segment.to)}, 0,
                      -kFarthest, kFarthest, [&](int x, int y) { return visit(TileIndex{x, y}); });
  }

 private:
  // The node on the plane's origin. A plan heads up the y axis, so from here a short one stays in one tile.
  static constexpr GridIndex kOrigin{16, 5};

  double spacing_m_;
  double per_metre_;
};

}  // namespace overland
