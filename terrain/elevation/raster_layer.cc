#include "terrain/elevation/raster_layer.h"

#include <cmath>

#include "terrain/elevation/page.h"
#include "terrain/elevation/small_voids.h"
#include "terrain/geo/box_index.h"

namespace overland {
namespace {

constexpr double kAlignmentCells = 0.01;  // Headers round their corners and cell sizes.
constexpr double kMaxOffsetCells = 1 << 27;

bool is_near(double a, double b) { return std::abs(a - b) < kAlignmentCells; }

}  // namespace

RasterLayer::RasterLayer(std::shared_ptr<const GridFile> first) : bounds_(first->file->header().window) {
  members_.push_back({std::move(first), bounds_});
  const auto& t = header().placement.t;
  if (t[2] == 0 && t[4] == 0) {
    columns_per_turn_ = header().crs->turn() / std::abs(t[1]);
  }
}

bool RasterLayer::add(std::shared_ptr<const GridFile> grid) {
  const RasterHeader& other = grid->file->header();
  const CellPoint first = cell_at(other.placement.x({0, 0}), other.placement.y({0, 0}));
  const CellPoint whole{std::round(first.column), std::round(first.row)};
  const auto lines_up = [&](CellPoint cell) {
    const CellPoint origin = header().placement.cell(other.placement.x({0, 0}), other.placement.y({0, 0}));
    const CellPoint here = header().placement.cell(other.placement.x(cell), other.placement.y(cell));
    return is_near(first.column + here.column - origin.column, whole.column + cell.column) &&
           is_near(here.row, whole.row + cell.row);
  };
  if (!lines_up({0, 0}) || !lines_up({1.0 * other.window.columns, 0}) ||
      !lines_up({0, 1.0 * other.window.rows}) || std::hypot(whole.column, whole.row) > kMaxOffsetCells ||
      grid->fill_voids_cells != members_.front().grid->fill_voids_cells ||
      !header().crs->is_same(*other.crs)) {
    return false;
  }
  const Window window = other.window.moved(static_cast<int>(whole.column), static_cast<int>(whole.row));
  members_.push_back({std::move(grid), window});
  bounds_ = bounds_.with(window);
  return true;
}

double RasterLayer::cell_m() const {
  return std::sqrt(first_footprint().cell_width_m * first_footprint().cell_height_m);
}

Sphere RasterLayer::sphere() const {
  std::vector<Geocentric> points;
  for (const Member& member : members_) {
    points.insert(points.end(), member.grid->footprint.points.begin(), member.grid->footprint.points.end());
  }
  Sphere sphere{.centre = Box::around(points).centre()};
  for (const Geocentric& point : points) {
    sphere.radius_m = std::max(sphere.radius_m, 1.1 * distance(point, sphere.centre));
  }
  return sphere;
}

// Longitudes are taken within half a turn of the sheet's middle.
CellPoint RasterLayer::cell_at(double x, double y) const {
  const double turn = header().crs->turn();
  if (turn > 0) {
    const double middle =
        header().placement.x({bounds_.column + bounds_.columns / 2.0, bounds_.row + bounds_.rows / 2.0});
    x -= turn * std::round((x - middle) / turn);
  }
  return header().placement.cell(x, y);
}

void RasterLayer::locate(std::span<const Geodetic> places, std::span<CellPoint> cells) const {
  std::vector<double> xy(2 * places.size());
  const std::span<double> x = std::span(xy).first(places.size());
  const std::span<double> y = std::span(xy).last(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    x[i] = places[i].longitude_deg;
    y[i] = places[i].latitude_deg;
  }
  header().crs->from_lon_lat(x, y);
  for (std::size_t i = 0; i < places.size(); ++i) {
    cells[i] = cell_at(x[i], y[i]);
  }
}

std::vector<Geodetic> RasterLayer::places(std::span<const CellPoint> cells) const {
  return places_of(cells, header().placement, *header().crs);
}

// A file appears again a turn to each side, which closes the seam of a sheet that goes round the Earth.
std::vector<RasterLayer::Member> RasterLayer::members_in(const Window& window) const {
  const bool repeats = columns_per_turn_ < 4 * kMaxOffsetCells && bounds_.columns > columns_per_turn_ / 2 &&
                       is_near(columns_per_turn_, std::round(columns_per_turn_));
  const int turn = repeats ? static_cast<int>(std::lround(columns_per_turn_)) : 0;
  std::vector<Member> found;
  for (const int shift : {0, -turn, turn}) {
    for (const Member& member : members_) {
      const Window moved = member.window.moved(shift, 0);
      if (!moved.within(window).empty()) {
        found.push_back({member.grid, moved});
      }
    }
    if (turn == 0) {
      break;
    }
  }
  return found;
}

bool RasterLayer::touches(const Window& window) const { return !members_in(window).empty(); }

Cells<float> RasterLayer::read_unfilled(const Window& window) const {
  Cells<float> cells(window, kAbsentCell);
  for (const Member& member : members_in(window)) {
    const Window part = member.window.within(window);
    Cells<float> read = member.grid->read(part.moved(-member.window.column, -member.window.row));
    member.grid->raise(read);
    read.window = part;
    part.for_each([&](int c, int r) {
      if (std::isnan(cells.at(c, r))) {
        cells.at(c, r) = read.at(c, r);
      }
    });
  }
  return cells;
}

Cells<float> RasterLayer::read(const Window& window) const {
  Cells<float> cells = read_unfilled(window);
  const int fill_cells = members_.front().grid->fill_voids_cells;
  if (fill_cells == 0 || std::ranges::none_of(cells.values, is_void)) {
    return cells;
  }
  // With this margin, every small void that reaches the window is seen whole.
  cells = read_unfilled(window.grown(fill_cells));
  fill_small_voids(cells, fill_cells);
  return cells.cropped(window);
}

}  // namespace overland
