#include "planner/costmap/zone_layer.h"

namespace overland {
namespace {

// A plane shows the far side of the Earth too, folded onto the near side.
bool faces(const Frame& frame, const Zone& zone) {
  const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape);
  const auto& points = buffer != nullptr ? buffer->points : std::get<ZonePolygon>(zone.shape).rings.front();
  return dot(points.front(), frame.origin()) > 0;
}

}  // namespace

ZoneLayer::ZoneLayer(const Frame& frame, const Permissions& permissions) {
  for (const Zone& zone : permissions.overlay().zones) {
    if (faces(frame, zone) && permissions.heeds(zone)) {
      zones_.push_back({Shape(zone, frame), zone.cost_factor, &zone});
    }
  }
  for (const KeepOut& circle : permissions.keep_outs()) {
    keep_outs_.emplace_back(Shape(Zone{ZoneBuffer{{circle.centre}, circle.radius_m}}, frame), circle);
  }
}

void ZoneLayer::add_to(CostmapTile& map_tile, const PlaneBox& box) const {
  for (const PlacedZone& zone : zones_) {
    if (!zone.shape.box().overlaps(box)) {
      continue;
    }
    if (zone.cost_factor) {
      map_tile.costly_zones.push_back({&zone.shape, {.cost_factor = static_cast<float>(*zone.cost_factor)}});
    } else {
      map_tile.add({&zone.shape, kClosed}, box);
    }
  }
  for (const auto& [shape, circle] : keep_outs_) {
    if (shape.box().overlaps(box)) {
      map_tile.add({&shape, circle.closes_roads ? Hazards{kKeepOut | kClosed} : kKeepOut}, box);
    }
    map_tile.is_rough |= circle.marks_rough_ground && shape.box().grown(box.radius_m()).overlaps(box);
  }
}

}  // namespace overland
