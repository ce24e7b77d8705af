#include "planner/costmap/costmap.h"

#include <algorithm>
#include <limits>

namespace overland {

// A lattice that reads heights more coarsely than this reads closed raster cells only at its nodes.
constexpr double kMostExactlyCoarser = 4;

Costmap::Costmap(const Frame& frame, const Grid& grid, const Permissions& permissions,
                 ElevationSampler& elevation, const Resolution& resolution)
    : grid_(grid),
      permissions_(permissions),
      elevation_(elevation),
      clearance_m_(permissions.mobility().clearance_m),
      is_coarse_(resolution.coarser_by > kMostExactlyCoarser),
      thins_roads_(resolution.thins_roads),
      has_closures_(!permissions.overlay().zones.empty() ||
                    !permissions.overlay().closed_feature_ids.empty() || !permissions.keep_outs().empty()),
      feature_layer_(frame, permissions),
      road_layer_(frame, permissions),
      cell_layer_(permissions, elevation),
      zone_layer_(frame, permissions),
      view_layer_(frame, permissions.sight(), elevation) {}

const CostmapTile& Costmap::find(TileIndex tile) {
  if (shared_ != nullptr) {
    if (const auto made = shared_->tiles_.find(tile.key()); made != shared_->tiles_.end()) {
      may_have_penalties_ = may_have_penalties_ || made->second.has_penalties;
      return made->second;
    }
  }
  auto found = tiles_.find(tile.key());
  if (found == tiles_.end()) {
    const PlaneBox box = grid_.padded_box(tile).grown(clearance_m_ + kTouchM);
    CostmapTile map_tile{.tile = tile, .cell = elevation_.cell_size(grid_.padded_box(tile))};
    map_tile.surfaces.push_back({.going = permissions_.rules().open_ground()});
    feature_layer_.add_to(map_tile, box);
    if (!thins_roads_) {
      road_layer_.add_to(map_tile, box);
    }
    cell_layer_.add_to(map_tile, grid_, box, is_coarse_);
    zone_layer_.add_to(map_tile, box);
    // Where nodes are much closer than elevation cells, the search already sees all that the validator would.
    map_tile.is_rough = map_tile.is_rough && 3 * grid_.spacing_m() > map_tile.cell.short_m;
    add_voids(map_tile, box);
    map_tile.index(grid_, clearance_m_);
    view_layer_.add_to(map_tile, grid_);
    may_have_penalties_ = may_have_penalties_ || map_tile.has_penalties;
    memory_bytes_ += map_tile.memory_bytes();
    found = tiles_.emplace(tile.key(), std::move(map_tile)).first;
  }
  return found->second;
}

void Costmap::add_voids(CostmapTile& map_tile, const PlaneBox& box) {
  std::vector<PlaneSegment> outline;
  elevation_.void_outline(box, outline);
  for (const PlaneSegment& edge : outline) {
    map_tile.obstacle_edges.push_back({.segment = edge, .hazards = kVoid});
  }
}

const ObstacleEdge* Costmap::obstacle(const PlaneSegment& segment, Hazards avoided) {
  const ObstacleEdge* found = nullptr;
  any_obstacle_edge(segment, [&](const ObstacleEdge& obstacle_edge) {
    found = obstacle_edge.stops(segment, avoided, clearance_m_) ? &obstacle_edge : nullptr;
    return found != nullptr;
  });
  return found;
}

const Obstacle* Costmap::area_at(PlanePoint point, Hazards avoided) {
  const CostmapTile& here = tile_at(point);
  if (here.inside.empty()) {
    return nullptr;
  }
  // A cell that no obstacle edge crosses is all inside or all outside.
  const GridIndex cell = here.tile.local(grid_.cell(point));
  if (here.inside[padded_index(cell.x, cell.y)] == 0 && here.bin(cell.x, cell.y).empty()) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(here.areas, [&](const Obstacle& area) {
    return (area.hazards & avoided) != 0 && area.shape->contains(point);
  });
  if (found != here.areas.end()) {
    return &*found;
  }
  return (avoided & kImpassable) != 0 ? cell_layer_.obstacle_at(point) : nullptr;
}

float Costmap::crossing_penalty_s(const PlaneSegment& move) {
  float greatest_s = 0;
  if (grid_.any_tile(move, [&](TileIndex tile) { return tile_at(tile).has_penalties; })) {
    any_obstacle_edge(move, [&](const ObstacleEdge& edge) {
      greatest_s = edge.penalty_s > greatest_s && crossing(move, edge.segment) ? edge.penalty_s : greatest_s;
      return false;
    });
  }
  return greatest_s;
}

Surface Costmap::surface_at(PlanePoint point) {
  const CostmapTile& here = tile_at(point);
  const auto holds = [&](const Cover& cover) { return cover.shape->contains(point); };
  const auto cover = std::find_if(here.covers.rbegin(), here.covers.rend(), holds);
  Surface surface = cover == here.covers.rend() ? cell_layer_.surface_at(point) : cover->surface;
  surface.cost_factor =
      std::max(cost_factor_at(point, false), view_layer_.cost_factor_at(point, std::nan("")));
  return surface;
}

float Costmap::cost_factor_at(PlanePoint point, bool on_road) {
  const auto& costly = tile_at(point).costly_zones;
  const auto dearest = std::ranges::find_if(costly, [&](const Cover& zone) {
    return !(on_road && zone.is_unmapped) && zone.shape->contains(point);
  });
  return dearest == costly.end() ? 1 : dearest->surface.cost_factor;
}

CellSize Costmap::cell_size(const PlaneSegment& segment) {
  CellSize finest{.short_m = std::numeric_limits<double>::infinity()};
  grid_.any_tile(segment, [&](TileIndex tile) {
    finest = std::ranges::min(finest, tile_at(tile).cell, {}, &CellSize::short_m);
    return false;
  });
  return finest;
}

}  // namespace overland
