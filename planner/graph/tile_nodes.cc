#include "planner/graph/tile_nodes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/vectorised.h"

namespace overland {
namespace {

// For each cell near a node, by row and column from -kPadding: a bit for each long edge that crosses it.
constexpr auto kLongEdgesAcross = [] {
  constexpr int kParts = 12;
  std::array<std::array<std::uint32_t, std::size_t{2} * kPadding>, std::size_t{2} * kPadding> masks{};
  for (int direction = kFan; direction < kMostDirections; ++direction) {
    for (int part = 1; part < kParts; part += 2) {
      const auto cell = [part](int step) { return (kPadding * kParts + step * part) / kParts; };
      masks[cell(kSteps[direction].y)][cell(kSteps[direction].x)] |= 1U << direction;
    }
  }
  return masks;
}();

}  // namespace

void TileNodes::move_to(TileIndex tile) {
  tile_ = tile;
  map_tile_ = &context_.costmap.tile_at(tile);
  corridor_.fill(~std::uint64_t{0});
  if (options_.corridor != nullptr) {
    corridor_ = options_.corridor->padded_rows(tile);
  }
  runs_ = NodeRuns(corridor_);
  heights_between_.clear();
  read_heights({}, nodes_->height_m);
  read_surfaces();
  close_outside_nodes();
}

// Reads the height at `shift` from each node that is in or beside the corridor. Other nodes may get NaN.
void TileNodes::read_heights(PlanePoint shift, Padded<float>& heights_m) {
  const int reach = span_of(options_.directions - 1);
  const GridIndex first{runs_.least().x - reach, runs_.least().y - reach};
  const int columns = runs_.greatest().x + reach + 1 - first.x;
  const int rows = runs_.greatest().y + reach + 1 - first.y;
  Padded<float> packed;
  context_.elevation.grid_heights(context_.grid.point(tile_.node(first.x, first.y)) + shift,
                                  context_.grid.spacing_m(), columns,
                                  std::span(packed).first(static_cast<std::size_t>(columns) * rows));
  heights_m.fill(std::numeric_limits<float>::quiet_NaN());
  for (int row = 0; row < rows; ++row) {
    std::copy_n(&packed[static_cast<std::size_t>(row) * columns], columns,
                &heights_m[padded_index(first.x, first.y + row)]);
  }
}

void TileNodes::read_surfaces() {
  const CostmapTile& map_tile = *map_tile_;
  Nodes& s = *nodes_;
  vectorised([&s] {
    for (int i = 0; i < kPaddedNodes; ++i) {
      s.open_factor[i] = std::isnan(s.height_m[i]) ? kRefused : 1;
    }
  });
  for (std::size_t i = 0; i < map_tile.surface_at.size(); ++i) {
    const Surface& surface = map_tile.surfaces[map_tile.surface_at[i]];
    s.open_factor[i] *= surface.cost_factor;
    s.pace[i] = 1 / surface.going.speed_limit_mps;
    s.time_factor[i] = surface.going.time_factor;
    s.type[i] = surface.type;
    s.way[i] = static_cast<std::uint8_t>(surface.way);
  }
  for (std::size_t i = 0; i < map_tile.inside.size(); ++i) {
    s.open_factor[i] = map_tile.inside[i] != 0 ? kRefused : s.open_factor[i];
  }
}

void TileNodes::close_outside_nodes() {
  Nodes& s = *nodes_;
  if (options_.corridor != nullptr) {
    vectorised([&s, rows = corridor_] {
      for (int y = -kPadding; y <= kLastPadded; ++y) {
        const std::uint64_t outside = ~rows[y + kPadding];
        float* const factors = &s.open_factor[padded_index(-kPadding, y)];
        for (unsigned x = 0; x < 32; ++x) {
          factors[x] += refused_if(static_cast<int>(static_cast<std::uint32_t>(outside) >> x & 1U));
        }
        for (unsigned x = 32; x < kPaddedSide; ++x) {
          factors[x] += refused_if(static_cast<int>(outside >> x & 1U));
        }
      }
    });
  }
  if (!context_.area.contains(context_.grid.padded_box(tile_))) {
    for (int i = 0; i < kPaddedNodes; ++i) {
      if (!context_.area.contains(context_.grid.point(tile_.node(padded_node(i).x, padded_node(i).y)))) {
        s.open_factor[i] = kRefused;
      }
    }
  }
}

// Each cell tests its two diagonals and two of its sides, which covers every edge once.
void TileNodes::block_edges() {
  nodes_->blocked.fill(0);
  for (Padded<float>& penalties : std::span(nodes_->penalty).first(map_tile_->has_penalties ? kFan : 0)) {
    penalties.fill(0);
  }
  for (int y = runs_.least().y - 1; y <= runs_.greatest().y; ++y) {
    for (int x = runs_.least().x - 1; x <= runs_.greatest().x; ++x) {
      if (const auto bin = map_tile_->bin(x, y); !bin.empty()) {
        for (const int direction : {0, 1, 2}) {
          test_edge({x, y}, direction, bin);
        }
        test_edge({x, y + 1}, 3, bin);
      }
    }
  }
  if (options_.directions > kFan) {
    block_long_edges();
  }
}

// Only open ground has long edges: one is dropped if any obstacle edge comes near a cell that it crosses.
void TileNodes::block_long_edges() {
  for (int y = runs_.least().y - kPadding; y < runs_.greatest().y + kPadding; ++y) {
    for (int x = runs_.least().x - kPadding; x < runs_.greatest().x + kPadding; ++x) {
      if (map_tile_->bin(x, y).empty()) {
        continue;
      }
      for (int row = std::max(0, y - kPadding + 1); row <= std::min(kTileSide - 1, y + kPadding); ++row) {
        for (int column = std::max(0, x - kPadding + 1); column <= std::min(kTileSide - 1, x + kPadding);
             ++column) {
          nodes_->blocked[padded_index(column, row)] |=
              kLongEdgesAcross[y - row + kPadding][x - column + kPadding];
        }
      }
    }
  }
}

// Tests a grid edge, both ways, against the obstacle edges of its cell.
void TileNodes::test_edge(GridIndex from, int direction, std::span<const std::uint32_t> bin) {
  const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
  const int here = padded_index(from.x, from.y);
  const int there = padded_index(to.x, to.y);
  if (nodes_->open_factor[here] + nodes_->open_factor[there] == kRefused) {
    return;
  }
  const PlaneSegment edge{context_.grid.point(tile_.node(from.x, from.y)),
                          context_.grid.point(tile_.node(to.x, to.y))};
  const float penalty_s = map_tile_->penalty_s(edge, bin, context_.costmap.clearance_m());
  if (penalty_s == kRefused) {
    nodes_->blocked[here] |= 1U << direction;
    nodes_->blocked[there] |= 1U << reverse_of(direction);
  } else if (penalty_s > 0) {
    nodes_->penalty[direction][here] = nodes_->penalty[reverse_of(direction)][there] =
        static_cast<float>(context_.segments.cost_of_penalty(penalty_s));
  }
}

const float* TileNodes::heights_at(GridIndex offset, int parts) {
  const auto nodes_before = [parts](int place) { return (place + kPadding * parts) / parts - kPadding; };
  const GridIndex whole{nodes_before(offset.x), nodes_before(offset.y)};
  const PlanePoint rest{static_cast<double>(offset.x - whole.x * parts) / parts,
                        static_cast<double>(offset.y - whole.y * parts) / parts};
  if (rest == PlanePoint{}) {
    return &nodes_->height_m[kFirstNode + padded_offset(whole)];
  }
  const auto [found, is_new] = heights_between_.try_emplace({rest.x, rest.y});
  if (is_new) {
    read_heights(context_.grid.spacing_m() * rest, found->second);
  }
  return &found->second[kFirstNode + padded_offset(whole)];
}

}  // namespace overland
