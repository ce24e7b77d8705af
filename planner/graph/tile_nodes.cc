#include "planner/graph/tile_nodes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/vectorised.h"

namespace overland {

void TileNodes::move_to(TileIndex tile) {
  tile_ = tile;
  map_tile_ = &context_.costmap.tile_at(tile);
  corridor_.fill(~std::uint64_t{0});
  if (rules_.corridor != nullptr) {
    corridor_ = rules_.corridor->padded_rows(tile);
  }
  runs_ = NodeRuns(corridor_);
  heights_between_.clear();
  read_heights({}, nodes_->height_m);
  read_surfaces();
  close_outside_nodes();
  heuristic_nodes();
  if (!map_tile_->obstacle_edges.empty() && context_.permissions.may_leave_roads()) {
    block_edges();
  }
}

// A little aside from each node that is in or beside the corridor. Others may get NaN.
void TileNodes::read_heights(PlanePoint shift, Padded<float>& heights_m) {
  const GridIndex first{runs_.least().x - 1, runs_.least().y - 1};
  const int columns = runs_.greatest().x + 2 - first.x;
  const int rows = runs_.greatest().y + 2 - first.y;
  const auto read = [&](std::span<float> into) {
    context_.elevation.grid_heights(context_.grid.point(tile_.node(first.x, first.y)) + shift,
                                    context_.grid.spacing_m(), columns, into);
  };
  if (columns * rows == kPaddedNodes) {
    read(heights_m);
    return;
  }
  Padded<float> packed;
  read(std::span(packed).first(static_cast<std::size_t>(columns) * rows));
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
  if (rules_.corridor != nullptr) {
    vectorised([&s, rows = corridor_] {
      for (int y = -1; y <= kTileSide; ++y) {
        const std::uint64_t outside = ~rows[y + 1];
        float* const factors = &s.open_factor[padded_index(-1, y)];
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
      if (!context_.area.contains(
              context_.grid.point(tile_.node(i % kPaddedSide - 1, i / kPaddedSide - 1)))) {
        s.open_factor[i] = kRefused;
      }
    }
  }
}

void TileNodes::heuristic_nodes() {
  Padded<float> x_m;
  Padded<float> y_m;
  for (int i = 0; i < kPaddedSide; ++i) {
    const PlanePoint from_goal = context_.grid.point(tile_.node(i - 1, i - 1)) - rules_.heuristic.goal();
    x_m[i] = static_cast<float>(from_goal.x);
    std::fill_n(&y_m[padded_index(-1, i - 1)], kPaddedSide, static_cast<float>(from_goal.y));
  }
  for (int row = 0; row <= kTileSide; ++row) {
    std::copy_n(x_m.begin(), kPaddedSide, &x_m[padded_index(-1, row)]);
  }
  rules_.heuristic.at({x_m, y_m, nodes_->height_m}, nodes_->heuristic);
}

// Each cell answers for its two diagonals and two of its sides, which is every edge once.
void TileNodes::block_edges() {
  struct CellEdge {
    GridIndex corner;
    int direction;
  };
  static constexpr std::array<CellEdge, 4> kCellEdges{{{{0, 0}, 0}, {{0, 0}, 1}, {{0, 0}, 2}, {{0, 1}, 3}}};

  const CostmapTile& map_tile = *map_tile_;
  nodes_->blocked.fill(0);
  const double clearance_m = context_.costmap.clearance_m();
  for (int y = runs_.least().y - 1; y <= runs_.greatest().y; ++y) {
    for (int x = runs_.least().x - 1; x <= runs_.greatest().x; ++x) {
      const auto bin = map_tile.bin(x, y);
      for (const auto& [corner, direction] :
           std::span(kCellEdges).first(bin.empty() ? 0 : kCellEdges.size())) {
        const GridIndex from{x + corner.x, y + corner.y};
        const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
        if (nodes_->open_factor[padded_index(from.x, from.y)] +
                nodes_->open_factor[padded_index(to.x, to.y)] ==
            kRefused) {
          continue;
        }
        const PlaneSegment edge{context_.grid.point(tile_.node(from.x, from.y)),
                                context_.grid.point(tile_.node(to.x, to.y))};
        if (std::ranges::any_of(bin, [&](std::uint32_t i) {
              return map_tile.obstacle_edges[i].stops(edge, kOffRoadHazards, clearance_m);
            })) {
          nodes_->blocked[padded_index(from.x, from.y)] |= 1U << direction;
          nodes_->blocked[padded_index(to.x, to.y)] |= 1U << reverse_of(direction);
        }
      }
    }
  }
}

const float* TileNodes::heights_at(GridIndex offset, int steps) {
  const GridIndex whole{(offset.x + steps) / steps - 1, (offset.y + steps) / steps - 1};
  const GridIndex part{offset.x - whole.x * steps, offset.y - whole.y * steps};
  if (part.x == 0 && part.y == 0) {
    return &nodes_->height_m[kFirstNode + padded_offset(whole)];
  }
  const auto [found, is_new] = heights_between_.try_emplace(part.y * steps + part.x);
  if (is_new) {
    read_heights((context_.grid.spacing_m() / steps) * PlanePoint{1.0 * part.x, 1.0 * part.y}, found->second);
  }
  return &found->second[kFirstNode + padded_offset(whole)];
}

}  // namespace overland
