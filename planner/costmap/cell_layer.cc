#include "planner/costmap/cell_layer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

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
    points[i] = grid.point(tile.node(padded_node(i).x, padded_node(i).y));
  }
  std::array<float, kPaddedNodes> values;
  elevation.raster_values(raster, points, values);
  return values;
}

}  // namespace

CellLayer::CellLayer(const Permissions& permissions, ElevationSampler& elevation)
    : rules_(permissions.rules()), land_cover_(permissions.world().land_cover()), elevation_(elevation) {
  const Rules& rules = rules_;
  if (land_cover_ != nullptr) {
    close_land_cover();
  }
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

void CellLayer::close_land_cover() {
  std::map<float, int> closed;
  for (const auto& [value, feature] : land_cover_->classes) {
    if (rules_.blocks(feature)) {
      closed[value] = add_obstacle(feature);
    }
  }
  if (!closed.empty()) {
    closing_.push_back({land_cover_->raster, [closed](float value) {
                          return !std::isnan(value) && closed.contains(value) ? closed.at(value) : 0;
                        }});
  }
}

Surface CellLayer::surface_of(float land_cover_class) const {
  const Feature* feature = land_cover_ != nullptr ? land_cover_->feature_of(land_cover_class) : nullptr;
  return feature != nullptr ? Surface::of(*feature, rules_) : Surface{.going = rules_.open_ground()};
}

Surface CellLayer::surface_at(PlanePoint point) {
  float value = 0;
  if (land_cover_ != nullptr) {
    elevation_.raster_values(land_cover_->raster, {&point, 1}, {&value, 1});
  }
  return surface_of(value);
}

void CellLayer::add_to(CostmapTile& map_tile, const Grid& grid, const PlaneBox& box, bool nodes_only) {
  if (land_cover_ != nullptr) {
    const auto values = values_at_nodes(elevation_, land_cover_->raster, grid, map_tile.tile);
    map_tile.surface_at.resize(kPaddedNodes);
    for (int node = 0; node < kPaddedNodes; ++node) {
      const bool repeats = node > 0 && values[node] == values[node - 1];
      map_tile.surface_at[node] =
          repeats ? map_tile.surface_at[node - 1] : map_tile.index_of(surface_of(values[node]));
    }
  }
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
