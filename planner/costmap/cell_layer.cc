#include "planner/costmap/cell_layer.h"

#include <algorithm>
#include <array>

namespace overland {
namespace {

bool can_close(const RasterRule& rule) {
  return rule.values_are == RasterValues::kSpeedKmh || std::ranges::any_of(rule.ranges, &RasterRange::closed);
}

bool closes(const Rules& rules, std::size_t raster, float value) {
  float speed_limit_mps = 1;
  float time_factor = 1;
  float cost_factor = 1;
  rules.apply_raster(raster, {&value, 1}, {&speed_limit_mps, 1}, {&time_factor, 1}, {&cost_factor, 1});
  return cost_factor == kRefused;
}

std::array<float, kPaddedNodes> values_at_nodes(ElevationSampler& elevation, std::size_t raster,
                                                const Grid& grid, TileIndex tile) {
  std::array<PlanePoint, kPaddedNodes> points;
  for (int i = 0; i < kPaddedNodes; ++i) {
    points[i] = grid.point(tile.node(i % kPaddedSide - 1, i / kPaddedSide - 1));
  }
  std::array<float, kPaddedNodes> values;
  elevation.raster_values(raster, points, values);
  return values;
}

}  // namespace

CellLayer::CellLayer(const Permissions& permissions, ElevationSampler& elevation) : elevation_(elevation) {
  const Rules& rules = permissions.rules();
  for (const std::size_t raster : rules.rasters()) {
    const std::string& name = permissions.world().raster_names()[raster];
    if (can_close(*std::ranges::find(permissions.mobility().rasters, name, &RasterRule::raster))) {
      const int obstacle = add_obstacle(stand_ins_.emplace_back(Feature{.name = name}));
      closing_.push_back({raster, [&rules, raster, obstacle](float value) {
                            return closes(rules, raster, value) ? obstacle : 0;
                          }});
    }
  }
}

int CellLayer::add_obstacle(const Feature& feature) {
  obstacles_.push_back({.hazards = kImpassable, .feature = &feature});
  return static_cast<int>(obstacles_.size());
}

void CellLayer::add_to(CostmapTile& map_tile, const Grid& grid, const PlaneBox& box, bool nodes_only) {
  for (const auto& [raster, obstacle_of] : closing_) {
    map_tile.inside.resize(kPaddedNodes);
    const auto values = values_at_nodes(elevation_, raster, grid, map_tile.tile);
    for (int node = 0; node < kPaddedNodes; ++node) {
      map_tile.inside[node] |= static_cast<std::uint8_t>(obstacle_of(values[node]) != 0);
    }
    if (nodes_only) {
      continue;
    }
    for (const auto& [segment, obstacle] : elevation_.raster_outline(raster, box, obstacle_of)) {
      map_tile.obstacle_edges.push_back(
          {.segment = segment, .hazards = kImpassable, .feature = obstacles_[obstacle - 1].feature});
    }
  }
}

const Obstacle* CellLayer::obstacle_at(PlanePoint point) {
  for (const auto& [raster, obstacle_of] : closing_) {
    float value = 0;
    elevation_.raster_values(raster, {&point, 1}, {&value, 1});
    if (const int obstacle = obstacle_of(value); obstacle != 0) {
      return &obstacles_[obstacle - 1];
    }
  }
  return nullptr;
}

}  // namespace overland
