#include "planner/costmap/view_layer.h"

#include <array>
#include <cmath>

#include "planner/sight/view.h"

namespace overland {

ViewLayer::ViewLayer(const Frame& frame, const Sight& sight, ElevationSampler& elevation)
    : frame_(frame), elevation_(elevation), mover_height_m_(sight.mover_height_m()) {
  for (const auto& [view, cost_factor] : sight.watches()) {
    // Distances in the plane are never longer than on the ground, so the range holds all that is seen.
    if (cost_factor > 1) {
      watches_.push_back(
          {view.get(), cost_factor, frame.to_plane(view->viewpoint().surface), view->viewpoint().range_m});
    }
  }
}

float ViewLayer::cost_factor_among(std::span<const PlacedWatch> watches, PlanePoint point,
                                   double height_m) const {
  std::optional<Geocentric> surface;
  for (const PlacedWatch& watch : watches) {
    if (dot(point - watch.at, point - watch.at) > watch.reach_m * watch.reach_m) {
      continue;
    }
    if (!surface) {
      surface = frame_.to_surface(point);
      height_m = std::isnan(height_m) ? elevation_.height_m(point) : height_m;
    }
    if (watch.view->sees(*surface, height_m + mover_height_m_)) {
      return watch.cost_factor;
    }
  }
  return 1;
}

float ViewLayer::cost_factor_at(PlanePoint point, double height_m) const {
  return cost_factor_among(watches_, point, height_m);
}

void ViewLayer::add_to(CostmapTile& map_tile, const Grid& grid) const {
  const PlaneBox box = grid.padded_box(map_tile.tile);
  std::vector<PlacedWatch> near;
  std::ranges::copy_if(watches_, std::back_inserter(near), [&](const PlacedWatch& watch) {
    return distance(watch.at, box.centre()) <= watch.reach_m + box.radius_m();
  });
  if (near.empty()) {
    return;
  }
  std::array<float, kPaddedNodes> heights_m;
  elevation_.grid_heights(box.min, grid.spacing_m(), kPaddedSide, heights_m);
  for (int node = 0; node < kPaddedNodes; ++node) {
    const PlanePoint at = grid.point(map_tile.tile.node(padded_node(node).x, padded_node(node).y));
    Surface surface = map_tile.surface_of(node);
    if (const float factor = cost_factor_among(near, at, heights_m[node]); factor > surface.cost_factor) {
      surface.cost_factor = factor;
      map_tile.surface_at.resize(kPaddedNodes, 0);
      map_tile.surface_at[node] = map_tile.index_of(surface);
    }
  }
}

}  // namespace overland
