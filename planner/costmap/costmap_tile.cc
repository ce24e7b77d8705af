#include "planner/costmap/costmap_tile.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace overland {
namespace {

void bin_obstacle_edges(CostmapTile& map_tile, const Grid& grid, double clearance_m) {
  std::vector<std::pair<int, std::uint32_t>> entries;
  map_tile.bin_ends.assign(kPaddedNodes, 0);
  for (std::uint32_t i = 0; i < map_tile.obstacle_edges.size(); ++i) {
    const ObstacleEdge& obstacle_edge = map_tile.obstacle_edges[i];
    any_square(grid.in_tile(map_tile.tile, obstacle_edge.segment),
               obstacle_edge.reach_m(clearance_m) / grid.spacing_m(), -kPadding, kLastPadded,
               [&](int x, int y) {
                 entries.emplace_back(padded_index(x, y), i);
                 ++map_tile.bin_ends[padded_index(x, y)];
                 return false;
               });
  }
  std::exclusive_scan(map_tile.bin_ends.begin(), map_tile.bin_ends.end(), map_tile.bin_ends.begin(), 0U);
  map_tile.binned.resize(entries.size());
  for (const auto& [bin, obstacle_edge] : entries) {
    map_tile.binned[map_tile.bin_ends[bin]++] = obstacle_edge;
  }
}

// Water lies over land cover, and the harder going over the easier.
auto precedence(const Surface& surface) {
  return std::tuple(surface.way, surface.going.time_factor, -surface.going.speed_limit_mps, surface.type,
                    surface.cost_factor);
}

void paint_surfaces(CostmapTile& map_tile, const Grid& grid) {
  map_tile.surface_at.resize(kPaddedNodes, 0);
  std::ranges::sort(map_tile.covers, {}, [](const Cover& cover) { return precedence(cover.surface); });
  for (const Cover& cover : map_tile.covers) {
    const std::uint16_t index = map_tile.index_of(cover.surface);
    cover.shape->paint(grid, map_tile.tile, [&](int first, int last) {
      std::fill(map_tile.surface_at.begin() + first, map_tile.surface_at.begin() + last, index);
    });
  }
  // The costliest zone goes first, so that each node takes one new surface at most.
  std::ranges::sort(map_tile.costly_zones, {}, [](const Cover& zone) { return -zone.surface.cost_factor; });
  for (const Cover& zone : map_tile.costly_zones) {
    zone.shape->paint(grid, map_tile.tile, [&](int first, int last) {
      for (int node = first; node < last; ++node) {
        Surface surface = map_tile.surfaces[map_tile.surface_at[node]];
        surface.cost_factor = std::max(surface.cost_factor, zone.surface.cost_factor);
        map_tile.surface_at[node] = map_tile.index_of(surface);
      }
    });
  }
}

}  // namespace

std::uint16_t CostmapTile::index_of(const Surface& surface) {
  const auto found = std::ranges::find(surfaces, precedence(surface), precedence);
  if (found != surfaces.end()) {
    return static_cast<std::uint16_t>(found - surfaces.begin());
  }
  surfaces.push_back(surface);
  return static_cast<std::uint16_t>(surfaces.size() - 1);
}

void CostmapTile::add(const Obstacle& obstacle, const PlaneBox& box) {
  const Shape& shape = *obstacle.shape;
  for (const PlaneSegment& edge : shape.edges()) {
    if (PlaneBox::around(edge.from, edge.to).grown(shape.radius_m()).overlaps(box)) {
      obstacle_edges.push_back({edge, shape.radius_m(), obstacle.hazards, obstacle.feature});
    }
  }
  if (shape.has_area() && (obstacle.hazards & kOffRoadHazards) != 0) {
    areas.push_back(obstacle);
  }
}

void CostmapTile::index(const Grid& grid, double clearance_m) {
  if (!obstacle_edges.empty()) {
    bin_obstacle_edges(*this, grid, clearance_m);
    has_penalties =
        std::ranges::any_of(obstacle_edges, [](const ObstacleEdge& edge) { return edge.penalty_s > 0; });
  }
  if (!areas.empty()) {
    inside.resize(kPaddedNodes, 0);
    for (const Obstacle& area : areas) {
      area.shape->paint(grid, tile, [&](int first, int last) {
        std::fill(inside.begin() + first, inside.begin() + last, 1);
      });
    }
  }
  if (!covers.empty() || !costly_zones.empty()) {
    paint_surfaces(*this, grid);
  }
}

std::size_t CostmapTile::memory_bytes() const {
  std::size_t bytes = sizeof(CostmapTile) + inside.size() + obstacle_edges.capacity() * sizeof(ObstacleEdge) +
                      (bin_ends.size() + binned.size()) * sizeof(std::uint32_t) +
                      surface_at.size() * sizeof(std::uint16_t);
  for (const Shape& shape : shapes) {
    bytes += sizeof(Shape) + sizeof(Cover) + shape.edges().size_bytes();
  }
  return bytes;
}

}  // namespace overland
