#include "terrain/elevation/cell_map.h"

#include <cmath>

#include "terrain/elevation/page.h"

namespace overland {
namespace {

// Powers of two, so that patches' edges are exact. The first root is centred on the frame's origin, and
// serves most plans alone.
constexpr double kRootHalfM = 16384;
constexpr double kSmallestHalfM = 8;
constexpr double kToleranceM = 1e-3;
constexpr double kPlaneReachM = 4e6;

// Chebyshev's points, and the weights that turn values there into the coefficients of his polynomials.
constexpr std::array<double, 4> kNodes{-1, -0.5, 0.5, 1};
constexpr std::array<std::array<double, 4>, 4> kWeights{{{1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
                                                         {-1.0 / 3, -1.0 / 3, 1.0 / 3, 1.0 / 3},
                                                         {1.0 / 3, -1.0 / 3, -1.0 / 3, 1.0 / 3},
                                                         {-1.0 / 6, 1.0 / 3, -1.0 / 3, 1.0 / 6}}};

// Four rows of four, then the centre.
constexpr std::size_t kControlCount = 17;
using Controls = std::array<CellPoint, kControlCount>;

PlanePoint control_point(const Patch& patch, std::size_t i) {
  return i == 16 ? patch.centre : patch.centre + patch.half_m * PlanePoint{kNodes[i % 4], kNodes[i / 4]};
}

Cubic fit_cubic(const Controls& controls, double CellPoint::* axis, double half_m) {
  const double base = controls.back().*axis;
  const auto t = [&](std::size_t in_u, std::size_t in_v) {
    double sum = 0;
    for (std::size_t i = 0; i < 16; ++i) {
      sum += kWeights[in_u][i % 4] * kWeights[in_v][i / 4] * (controls[i].*axis - base);
    }
    return sum;
  };
  // T2 = 2u² - 1 and T3 = 4u³ - 3u.
  const double s = 1 / half_m;
  return {{base + t(0, 0) - t(2, 0) - t(0, 2), s * (t(1, 0) - 3 * t(3, 0) - t(1, 2)), s * s * 2 * t(2, 0),
           s * s * s * 4 * t(3, 0), s * (t(0, 1) - 3 * t(0, 3) - t(2, 1)), s * s * t(1, 1),
           s * s * s * 2 * t(2, 1), s * s * 2 * t(0, 2), s * s * s * 2 * t(1, 2), s * s * s * 4 * t(0, 3)}};
}

// Ten coefficients through seventeen points leave seven ways for a bad fit to show.
bool fits(const Patch& patch, const Controls& controls) {
  const auto [next_column, next_row] = patch.cell_sides(patch.centre);
  for (std::size_t i = 0; i < kControlCount; ++i) {
    const CellPoint cell = patch.cell(control_point(patch, i));
    const double miss_m =
        length((cell.column - controls[i].column) * next_column + (cell.row - controls[i].row) * next_row);
    if (std::isnan(miss_m) || miss_m > kToleranceM) {
      return false;
    }
  }
  return true;
}

int root_index(double metres) {
  const int index = static_cast<int>(std::floor(metres / (2 * kRootHalfM) + 0.5));
  return metres < (2 * index - 1) * kRootHalfM ? index - 1 : index;  // The sum above may round up.
}

}  // namespace

std::pair<PlanePoint, PlanePoint> Patch::cell_sides(PlanePoint p) const {
  const auto [u, v] = p - centre;
  const PlanePoint columns{column.slope_in_u(u, v), column.slope_in_v(u, v)};
  const PlanePoint rows{row.slope_in_u(u, v), row.slope_in_v(u, v)};
  const double scale = 1 / cross(columns, rows);
  return {scale * PlanePoint{rows.y, -rows.x}, scale * PlanePoint{-columns.y, columns.x}};
}

CellPoint CellMap::beside(CellPoint cell, CellPoint other) const {
  const double turn = raster_layer_->columns_per_turn();
  if (turn > 0) {
    cell.column -= turn * std::round((cell.column - other.column) / turn);
  }
  return cell;
}

CellPoint CellMap::exact_cell(PlanePoint point) const {
  const Geodetic place = to_geodetic(frame_->to_surface(point));
  CellPoint cell;
  raster_layer_->locate({&place, 1}, {&cell, 1});
  return cell;
}

CellMap::Node CellMap::fit(PlanePoint centre, double half_m) const {
  Node node{.patch = {.centre = centre, .half_m = half_m}};
  std::array<Geodetic, kControlCount> places;
  for (std::size_t i = 0; i < kControlCount; ++i) {
    places[i] = to_geodetic(frame_->to_surface(control_point(node.patch, i)));
  }
  Controls controls;
  raster_layer_->locate(places, controls);
  if (std::ranges::all_of(controls, [](CellPoint cell) { return std::isnan(cell.column); })) {
    return node;
  }
  for (CellPoint& cell : controls) {
    cell = beside(cell, controls.back());
  }
  node.patch.column = fit_cubic(controls, &CellPoint::column, half_m);
  node.patch.row = fit_cubic(controls, &CellPoint::row, half_m);
  node.patch.smooth = fits(node.patch, controls);
  node.split = !node.patch.smooth && half_m > kSmallestHalfM;
  return node;
}

CellMap::Node& CellMap::root_at(int column, int row) {
  const auto found = roots_.find({column, row});
  if (found != roots_.end()) {
    return found->second;
  }
  return roots_[{column, row}] = fit({2 * kRootHalfM * column, 2 * kRootHalfM * row}, kRootHalfM);
}

CellMap::Node& CellMap::quarter_of(Node& node, bool right, bool up) {
  auto& quarter = node.quarters[(right ? 1 : 0) + (up ? 2 : 0)];
  if (!quarter) {
    const double half_m = node.patch.half_m / 2;
    const PlanePoint offset{right ? half_m : -half_m, up ? half_m : -half_m};
    quarter = std::make_unique<Node>(fit(node.patch.centre + offset, half_m));
  }
  return *quarter;
}

const Patch& CellMap::find(PlanePoint point) {
  static constexpr Patch kOutOfReach{};
  const bool in_reach = std::abs(point.x) < kPlaneReachM && std::abs(point.y) < kPlaneReachM;
  if (!in_reach) {
    return kOutOfReach;
  }
  Node* node = &root_at(root_index(point.x), root_index(point.y));
  while (node->split) {
    node = &quarter_of(*node, point.x >= node->patch.centre.x, point.y >= node->patch.centre.y);
  }
  last_ = &node->patch;
  return *last_;
}

void CellMap::windows_under(const PlaneBox& box, std::vector<Window>& windows) {
  const auto index = [](double metres) {
    return root_index(std::clamp(metres, -kPlaneReachM, kPlaneReachM));
  };
  for (int row = index(box.min.y); row <= index(box.max.y); ++row) {
    for (int column = index(box.min.x); column <= index(box.max.x); ++column) {
      windows_under(root_at(column, row), box, windows);
    }
  }
}

void CellMap::windows_under(Node& node, const PlaneBox& box, std::vector<Window>& windows) {
  const Patch& patch = node.patch;
  if (node.split) {
    for (const bool up : {false, true}) {
      for (const bool right : {false, true}) {
        if ((right ? box.max.x >= patch.centre.x : box.min.x < patch.centre.x) &&
            (up ? box.max.y >= patch.centre.y : box.min.y < patch.centre.y)) {
          windows_under(quarter_of(node, right, up), box, windows);
        }
      }
    }
    return;
  }
  const PlaneBox square = PlaneBox{patch.centre, patch.centre}.grown(patch.half_m);
  Window window;
  for (const double y : {std::max(box.min.y, square.min.y), std::min(box.max.y, square.max.y)}) {
    for (const double x : {std::max(box.min.x, square.min.x), std::min(box.max.x, square.max.x)}) {
      const CellPoint cell = patch.smooth ? patch.cell({x, y}) : exact_cell({x, y});
      if (std::isnan(cell.column)) {
        continue;
      }
      const Spot spot = Spot::at(cell);
      const Window cells{spot.column, spot.row, 2, 2};
      window = window.empty() ? cells : window.with(cells);
    }
  }
  // The sides of the box bend a little between its corners.
  if (!window.empty()) {
    windows.push_back(window.grown(1 + std::max(window.columns, window.rows) / 64));
  }
}

}  // namespace overland
