#include "planner/costmap/costmap.h"

#include <algorithm>
#include <limits>

namespace overland {
namespace {

bool is_water(const Feature& feature) { return feature.kind == Kind::kWater || feature.kind == Kind::kRiver; }

void add_obstacle(CostmapTile& map_tile, const PlaneBox& box, const Obstacle& obstacle) {
  const Shape& shape = *obstacle.shape;
  for (const PlaneSegment& edge : shape.edges()) {
    if (PlaneBox::around(edge.from, edge.to).grown(shape.radius_m()).overlaps(box)) {
      map_tile.obstacle_edges.push_back({edge, shape.radius_m(), obstacle.hazards, obstacle.feature});
    }
  }
  if (shape.has_area() && (obstacle.hazards & kOffRoadHazards) != 0) {
    map_tile.areas.push_back(obstacle);
  }
}

// A plane shows the far side of the Earth too, folded onto the near side.
bool faces(const Frame& frame, const Zone& zone) {
  const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape);
  const auto& points = buffer != nullptr ? buffer->points : std::get<ZonePolygon>(zone.shape).rings.front();
  return dot(points.front(), frame.origin()) > 0;
}

}  // namespace

Costmap::Costmap(const World& world, const Frame& frame, const Grid& grid, const Permissions& permissions,
                 ElevationSampler& elevation)
    : world_(world),
      frame_(frame),
      grid_(grid),
      permissions_(permissions),
      elevation_(elevation),
      clearance_m_(permissions.mobility().clearance_m) {
  for (const Zone& zone : permissions.overlay().zones) {
    if (faces(frame, zone)) {
      zones_.push_back({Shape(zone, frame), zone.cost_factor});
    }
  }
}

const CostmapTile& Costmap::find(TileIndex tile) {
  auto found = tiles_.find(tile.key());
  if (found == tiles_.end()) {
    const PlaneBox box = grid_.padded_box(tile).grown(clearance_m_ + kTouchM);
    CostmapTile map_tile{.tile = tile, .cell = elevation_.cell_size(grid_.padded_box(tile))};
    map_tile.surfaces.push_back({.going = permissions_.rules().open_ground()});
    add_features(map_tile, box);
    add_zones(map_tile, box);
    add_voids(map_tile, box);
    map_tile.index(grid_, clearance_m_);
    memory_bytes_ += map_tile.memory_bytes();
    found = tiles_.emplace(tile.key(), std::move(map_tile)).first;
  }
  return found->second;
}

void Costmap::add_features(CostmapTile& map_tile, const PlaneBox& box) {
  const Rules& rules = permissions_.rules();
  pieces_.clear();
  world_.features().pieces_in(box_under(frame_, box), rules.blocks_some_road(), pieces_);
  map_tile.shapes.reserve(pieces_.size());  // The lists point into it.
  for (const Piece& piece : pieces_) {
    const Feature& feature = world_.features().all()[piece.feature];
    const bool blocks = rules.blocks(feature) || (piece.is_area && permissions_.is_closed(piece.feature));
    const bool is_cover = piece.is_area && feature.kind != Kind::kRoad;
    if (!blocks && !is_cover) {
      continue;
    }
    Shape placed(piece, frame_);
    if (!placed.box().overlaps(box)) {
      continue;
    }
    const Shape& shape = map_tile.shapes.emplace_back(std::move(placed));
    if (blocks) {
      const bool solid = feature.kind == Kind::kBuilding || feature.kind == Kind::kBarrier;
      add_obstacle(map_tile, box, {&shape, solid ? Hazards{kImpassable | kSolid} : kImpassable, &feature});
      continue;
    }
    const Way way = is_water(feature) ? Way::kWater : Way::kOffRoad;
    map_tile.covers.push_back({&shape, {.going = rules.across(feature), .type = feature.type, .way = way}});
    if (is_water(feature)) {
      add_obstacle(map_tile, box, {&shape, kOpenWater, &feature});
    }
  }
}

void Costmap::add_zones(CostmapTile& map_tile, const PlaneBox& box) const {
  for (const PlacedZone& zone : zones_) {
    if (!zone.shape.box().overlaps(box)) {
      continue;
    }
    if (zone.cost_factor) {
      map_tile.costly_zones.push_back({&zone.shape, {.cost_factor = static_cast<float>(*zone.cost_factor)}});
    } else {
      add_obstacle(map_tile, box, {&zone.shape, kClosedZone});
    }
  }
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
  if (here.areas.empty()) {
    return nullptr;
  }
  // A cell that no outline crosses is all inside or all outside.
  const GridIndex cell = here.tile.local(grid_.cell(point));
  if (here.inside[padded_index(cell.x, cell.y)] == 0 && here.bin(cell.x, cell.y).empty()) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(here.areas, [&](const Obstacle& area) {
    return (area.hazards & avoided) != 0 && area.shape->contains(point);
  });
  return found == here.areas.end() ? nullptr : &*found;
}

Surface Costmap::surface_at(PlanePoint point) {
  const CostmapTile& here = tile_at(point);
  const auto holds = [&](const Cover& cover) { return cover.shape->contains(point); };
  const auto cover = std::find_if(here.covers.rbegin(), here.covers.rend(), holds);
  Surface surface = cover == here.covers.rend() ? here.surfaces.front() : cover->surface;
  surface.cost_factor = cost_factor_at(point);
  return surface;
}

float Costmap::cost_factor_at(PlanePoint point) {
  if (zones_.empty()) {
    return 1;
  }
  const auto& zones = tile_at(point).costly_zones;
  const auto dearest =
      std::ranges::find_if(zones, [&](const Cover& zone) { return zone.shape->contains(point); });
  return dearest == zones.end() ? 1 : dearest->surface.cost_factor;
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
