#include "planner/search/explored.h"

#include <algorithm>
#include <cmath>

#include "planner/graph/cost.h"

namespace overland {
namespace {

constexpr int kCellsAcross = 128;

template <class Visit>
void for_each_reached(Lattice& lattice, const Visit& visit) {
  for (NodeIndex node = 0; node < lattice.node_limit(); ++node) {
    if (lattice.label(node) < kCostLimit) {
      visit(lattice.position(node));
    }
  }
}

}  // namespace

void add_explored(Lattice& lattice, std::vector<Strip>& strips) {
  PlaneBox box;  // The origin is the start.
  for_each_reached(lattice, [&](PlanePoint point) { box = box.with(point); });
  const double spacing_m = lattice.context().grid.spacing_m();
  box = box.grown(spacing_m / 2);
  const double side_m = std::max(box.max.x - box.min.x, box.max.y - box.min.y);
  const double cell_m = spacing_m * std::ceil(side_m / spacing_m / kCellsAcross);

  // A column more, always empty, ends each row's last strip.
  std::vector reached(kCellsAcross, std::vector<bool>(kCellsAcross + 1));
  for_each_reached(lattice, [&](PlanePoint point) {
    const PlanePoint cell = (1 / cell_m) * (point - box.min);
    reached[static_cast<int>(cell.y)][static_cast<int>(cell.x)] = true;
  });
  const auto corner = [&](int x, int y) {
    return to_geodetic(lattice.context().frame.to_surface(box.min + PlanePoint{x * cell_m, y * cell_m}));
  };
  for (int y = 0; y < kCellsAcross; ++y) {
    int first = 0;
    for (int x = 0; x <= kCellsAcross && strips.size() < kMaxExploredStrips; ++x) {
      if (!reached[y][x]) {
        if (x > first) {
          strips.push_back({corner(first, y), corner(x, y), corner(x, y + 1), corner(first, y + 1)});
        }
        first = x + 1;
      }
    }
  }
}

}  // namespace overland
