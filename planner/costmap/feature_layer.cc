#include "planner/costmap/feature_layer.h"

#include <algorithm>

namespace overland {
namespace {

// Keeps short the part of a route that must lie on unmapped ground.
constexpr float kUnmappedCostFactor = 10;

// Unmapped ground comes in pieces. Of their edges, only those with mapped ground on one side end the map.
void add_map_edges(CostmapTile& map_tile, const PlaneBox& box) {
  constexpr double kProbeM = 0.5;
  for (const Cover& zone : map_tile.costly_zones) {
    for (const PlaneSegment& edge : zone.shape->edges()) {
      if (!PlaneBox::around(edge.from, edge.to).overlaps(box) || edge.from == edge.to) {
        continue;
      }
      const PlanePoint at =
          lerp(edge.from, edge.to, std::clamp(nearest_fraction(edge, box.centre()), 0.01, 0.99));
      const PlanePoint aside = kProbeM * to_the_right(unit(edge.to - edge.from));
      if (!map_tile.is_unmapped(at + aside) || !map_tile.is_unmapped(at - aside)) {
        map_tile.obstacle_edges.push_back({.segment = edge, .hazards = kMapEdge, .penalty_s = kLastResortS});
      }
    }
  }
}

}  // namespace

void FeatureLayer::add_to(CostmapTile& map_tile, const PlaneBox& box) {
  pieces_.clear();
  permissions_.world().features().pieces_in(box_under(frame_, box), permissions_.rules().blocks_some_road(),
                                            pieces_);
  map_tile.shapes.reserve(pieces_.size());  // The tile's lists point into it.
  for (const Piece& piece : pieces_) {
    add_piece(piece, map_tile, box);
  }
  add_map_edges(map_tile, box);
}

void FeatureLayer::add_piece(const Piece& piece, CostmapTile& map_tile, const PlaneBox& box) const {
  const Rules& rules = permissions_.rules();
  const Feature& feature = permissions_.world().features().all()[piece.feature];
  if (feature.kind == Kind::kGate && permissions_.is_closed(piece.feature)) {
    map_tile.obstacle_edges.push_back(closed_gate(piece, feature));
    return;
  }
  const bool blocks = rules.blocks(feature) || (piece.is_area && permissions_.is_closed(piece.feature));
  if (!blocks && (!piece.is_area || feature.kind == Kind::kRoad)) {
    return;
  }
  Shape placed(piece, frame_);
  if (!placed.box().overlaps(box)) {
    return;
  }
  const Shape& shape = map_tile.shapes.emplace_back(std::move(placed));
  if (blocks) {
    const bool is_solid = feature.kind == Kind::kBuilding || feature.kind == Kind::kBarrier;
    map_tile.add({&shape, is_solid ? Hazards{kImpassable | kSolid} : kImpassable, &feature}, box);
    return;
  }
  if (feature.kind == Kind::kUnmapped) {
    map_tile.costly_zones.push_back({&shape, {.cost_factor = kUnmappedCostFactor}, true});
    return;
  }
  const Surface surface = Surface::of(feature, rules);
  map_tile.covers.push_back({&shape, surface});
  if (surface.way == Way::kWater) {
    map_tile.add({&shape, kOpenWater, &feature}, box);
  }
}

// A gate's line leads through its gap. A closed gate lies across the middle of that line.
ObstacleEdge FeatureLayer::closed_gate(const Piece& piece, const Feature& gate) const {
  const PlanePoint first = frame_.to_plane(piece.vertices.front());
  const PlanePoint last = frame_.to_plane(piece.vertices.back());
  const PlanePoint middle = lerp(first, last, 0.5);
  const PlanePoint half = gate.width_m.value_or(0) / 2 * to_the_right(unit(last - first));
  return {
      .segment = {middle - half, middle + half}, .hazards = kImpassable | kSolid | kClosed, .feature = &gate};
}

}  // namespace overland
