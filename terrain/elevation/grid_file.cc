#include "terrain/elevation/grid_file.h"

#include <fmt/format.h>

#include <cmath>

#include "terrain/elevation/page.h"

namespace overland {
namespace {

// The geoid is looked up this often and interpolated between, which is right to a few millimetres.
constexpr double kGeoidStepM = 120;

bool is_undeclared_void(double stored, double height_m, double scale) {
  return height_m < -9000 || height_m > 30000 || stored == -32768 || stored == -32767 ||
         (stored == -9999 && scale == 1);
}

bool holds_pole(const RasterHeader& header, double latitude_deg) {
  if (header.crs->turn() > 0) {
    return false;
  }
  double x = 0;
  double y = latitude_deg;
  header.crs->from_lon_lat({&x, 1}, {&y, 1});
  const Spot spot = Spot::at(header.placement.cell(x, y));
  return header.window.contains(spot.column, spot.row);
}

Extent extent_of(const RasterHeader& header, Geodetic centre, std::span<const Geodetic> places) {
  Extent extent{90, 0, -90, 0};
  for (const Geodetic& place : places) {
    const double east_deg = std::remainder(place.longitude_deg - centre.longitude_deg, 360);
    extent = {std::min(extent.south_deg, place.latitude_deg), std::min(extent.west_deg, east_deg),
              std::max(extent.north_deg, place.latitude_deg), std::max(extent.east_deg, east_deg)};
  }
  const bool north = holds_pole(header, 90);
  const bool south = holds_pole(header, -90);
  const double turn = header.crs->turn();
  if (north || south || (turn > 0 && std::abs(header.placement.t[1]) * header.window.columns > turn - 1e-6)) {
    return {south ? -90 : extent.south_deg, -180, north ? 90 : extent.north_deg, 180};
  }
  extent.west_deg = std::remainder(centre.longitude_deg + extent.west_deg, 360);
  extent.east_deg = std::remainder(centre.longitude_deg + extent.east_deg, 360);
  return extent;
}

// The geoid's height at every `step`th cell of a file, and at its last.
Cells<double> geoid_nodes(const GridFile& grid, const Window& nodes, int step) {
  const RasterHeader& header = grid.file->header();
  std::vector<double> x;
  std::vector<double> y;
  nodes.for_each([&](int c, int r) {
    const CellPoint cell{1.0 * std::min(c * step, header.window.columns - 1),
                         1.0 * std::min(r * step, header.window.rows - 1)};
    x.push_back(header.placement.x(cell));
    y.push_back(header.placement.y(cell));
  });
  header.crs->to_lon_lat(x, y);
  Cells<double> heights(nodes, 0);
  grid.geoid->heights(x, y, heights.values);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::isnan(heights.values[i]) && !std::isnan(x[i])) {
      throw unreadable(grid.file->name(), fmt::format("the geoid {} does not reach {:.4f},{:.4f}; name one "
                                                      "that does",
                                                      grid.geoid->grid(), y[i], x[i]));
    }
  }
  return heights;
}

}  // namespace

std::vector<Geodetic> places_of(std::span<const CellPoint> cells, const Placement& placement,
                                const Crs& crs) {
  std::vector<double> x;
  std::vector<double> y;
  const double pole = crs.turn() > 0 ? crs.turn() / 4 : HUGE_VAL;  // Outer half cells may pass it.
  const double slack = std::abs(placement.t[5]);
  for (const CellPoint& cell : cells) {
    x.push_back(placement.x(cell));
    const double northing = placement.y(cell);
    y.push_back(std::abs(northing) <= pole + slack ? std::clamp(northing, -pole, pole) : northing);
  }
  crs.to_lon_lat(x, y);
  std::vector<Geodetic> places(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    places[i] = {.latitude_deg = y[i], .longitude_deg = x[i]};
  }
  return places;
}

GridFootprint GridFootprint::of(const RasterFile& file) {
  constexpr int kSteps = 8;
  const RasterHeader& header = file.header();
  const auto cell_at = [&](double across, double down) {
    return CellPoint{across * header.window.columns - 0.5, down * header.window.rows - 0.5};
  };
  const CellPoint middle = cell_at(0.5, 0.5);
  std::vector<CellPoint> cells{middle, {middle.column + 0.5, middle.row}, {middle.column, middle.row + 0.5}};
  Window{0, 0, kSteps + 1, kSteps + 1}.for_each(
      [&](int c, int r) { cells.push_back(cell_at(1.0 * c / kSteps, 1.0 * r / kSteps)); });
  std::vector<Geodetic> places = places_of(cells, header.placement, *header.crs);

  GridFootprint footprint{.centre = places[0],
                          .cell_width_m = 2 * distance(to_surface(places[0]), to_surface(places[1])),
                          .cell_height_m = 2 * distance(to_surface(places[0]), to_surface(places[2]))};
  if (!std::isnormal(footprint.cell_width_m * footprint.cell_height_m)) {
    throw unreadable(
        file.name(),
        fmt::format("its centre ({:.1f}, {:.1f}) is not a place in {}; check its coordinate system",
                    header.placement.x(middle), header.placement.y(middle), header.crs->name()));
  }
  std::erase_if(places, [](const Geodetic& place) { return std::isnan(place.latitude_deg); });
  for (const Geodetic& place : places) {
    footprint.points.push_back(to_surface(place));
  }
  footprint.extent = extent_of(header, footprint.centre, places);
  return footprint;
}

Cells<float> GridFile::read(const Window& window) const {
  const Cells<double> stored = file->read(window);
  const RasterHeader& header = file->header();
  Cells<float> cells(window, kVoidCell);
  for (std::size_t i = 0; i < stored.values.size(); ++i) {
    const double raw = stored.values[i];
    if (std::isnan(raw) || (nodata && static_cast<float>(raw) == static_cast<float>(*nodata))) {
      continue;
    }
    const double value = (raw * header.scale + header.offset) * metres_per_unit;
    if (holds_heights && is_undeclared_void(raw, value, header.scale)) {
      undeclared_void.store(raw, std::memory_order_relaxed);
    } else {
      cells.values[i] = static_cast<float>(value);
    }
  }
  return cells;
}

void GridFile::raise(Cells<float>& cells) const {
  if (!geoid) {
    return;
  }
  const Window& window = cells.window;
  const Window& whole = file->header().window;
  const int step = static_cast<int>(
      std::clamp(kGeoidStepM / std::max(footprint.cell_width_m, footprint.cell_height_m) + 0.1, 1.0, 64.0));
  const Window nodes{window.column / step, window.row / step,
                     (window.end_column() - 1) / step - window.column / step + 2,
                     (window.end_row() - 1) / step - window.row / step + 2};
  const Cells<double> heights = geoid_nodes(*this, nodes, step);
  const auto between = [step](int cell, int count) {
    const int node = cell / step;
    return std::pair(node, 1.0 * (cell - node * step) / std::clamp(count - 1 - node * step, 1, step));
  };
  std::vector<std::pair<int, double>> columns;
  for (int c = window.column; c < window.end_column(); ++c) {
    columns.push_back(between(c, whole.columns));
  }
  for (int r = window.row; r < window.end_row(); ++r) {
    const auto [j, down] = between(r, whole.rows);
    float* cell = &cells.at(window.column, r);
    for (const auto& [i, across] : columns) {
      const double upper = heights.at(i, j) + (heights.at(i + 1, j) - heights.at(i, j)) * across;
      const double lower = heights.at(i, j + 1) + (heights.at(i + 1, j + 1) - heights.at(i, j + 1)) * across;
      *cell = static_cast<float>(*cell + upper + (lower - upper) * down);
      ++cell;
    }
  }
}

Extent joint_extent(std::vector<Extent> extents) {
  Extent joint{90, -180, -90, 180};
  double reached_deg = -HUGE_VAL;
  for (Extent& extent : extents) {
    if (extent.east_deg < extent.west_deg) {
      extent.east_deg += 360;
    }
    reached_deg = std::max(reached_deg, extent.east_deg - 360);
    joint.south_deg = std::min(joint.south_deg, extent.south_deg);
    joint.north_deg = std::max(joint.north_deg, extent.north_deg);
  }
  // The longitudes are all but the widest gap.
  std::ranges::sort(extents, {}, &Extent::west_deg);
  double widest_deg = 0;
  for (const Extent& extent : extents) {
    if (extent.west_deg - reached_deg > widest_deg) {
      widest_deg = extent.west_deg - reached_deg;
      joint.west_deg = extent.west_deg;
      joint.east_deg = reached_deg <= -180 ? reached_deg + 360 : reached_deg;
    }
    reached_deg = std::max(reached_deg, extent.east_deg);
  }
  return joint;
}

}  // namespace overland
