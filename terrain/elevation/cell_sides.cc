#include "terrain/elevation/cell_sides.h"

#include <bit>

#include "terrain/elevation/layer_sampler.h"

namespace overland {
namespace {

// A row of cells bends a little in the plane, so no side is longer than this many.
constexpr int kMostCellsToASide = 32;

// Finds the point of the plane that has a place in a raster's grid, by Newton's method from a point near it.
class Unprojection {
 public:
  Unprojection(CellMap& map, PlanePoint near) : map_(map), near_(near) {
    const CellPoint here = map.cell(near);
    const CellPoint east = map.beside(map.cell(near + PlanePoint{1, 0}), here);
    const CellPoint north = map.beside(map.cell(near + PlanePoint{0, 1}), here);
    const PlanePoint per_x{east.column - here.column, east.row - here.row};
    const PlanePoint per_y{north.column - here.column, north.row - here.row};
    next_column_ = (1 / cross(per_x, per_y)) * PlanePoint{per_y.y, -per_x.y};
    next_row_ = (1 / cross(per_x, per_y)) * PlanePoint{-per_y.x, per_x.x};
  }

  PlanePoint point_of(CellPoint cell) const {
    PlanePoint point = near_;
    for (int i = 0; i < 3; ++i) {
      const CellPoint reached = map_.beside(map_.cell(point), cell);
      point = point + (cell.column - reached.column) * next_column_ + (cell.row - reached.row) * next_row_;
    }
    return point;
  }

 private:
  CellMap& map_;
  PlanePoint near_;
  PlanePoint next_column_;
  PlanePoint next_row_;
};

Cells<int> classes_of(LayerSampler& layer, const Window& window, const std::function<int(float)>& class_of) {
  Cells<int> classes(window, 0);
  std::uint32_t last_bits = 0;
  int last_class = class_of(0);
  window.for_each([&](int column, int row) {
    if (const float value = layer.value(column, row); std::bit_cast<std::uint32_t>(value) != last_bits) {
      last_bits = std::bit_cast<std::uint32_t>(value);
      last_class = class_of(value);
    }
    classes.at(column, row) = last_class;
  });
  return classes;
}

// Visits the sides between each row and the next or, `transposed`, between each column and the next.
template <class Visit>
void for_each_side(const Cells<int>& classes, bool transposed, int most_cells, const Visit& visit) {
  const Window& cells = classes.window;
  const Window window = transposed ? Window{cells.row, cells.column, cells.rows, cells.columns} : cells;
  const auto at = [&](int along, int across) {
    return transposed ? classes.at(across, along) : classes.at(along, across);
  };
  for (int across = window.row; across + 1 < window.end_row(); ++across) {
    const auto side_class = [&](int along) {
      return (at(along, across) == 0) == (at(along, across + 1) == 0)
                 ? 0
                 : at(along, across) + at(along, across + 1);
    };
    const auto corner = [&](int along) {
      return transposed ? CellPoint{across + 0.5, along - 0.5} : CellPoint{along - 0.5, across + 0.5};
    };
    for (int first = window.column, end = first + 1; first < window.end_column(); first = end++) {
      if (const int value_class = side_class(first); value_class != 0) {
        while (end < window.end_column() && end - first < most_cells && side_class(end) == value_class) {
          ++end;
        }
        visit(corner(first), corner(end), value_class);
      }
    }
  }
}

}  // namespace

void add_cell_sides(LayerSampler& layer, const PlaneBox& box, const std::function<int(float)>& class_of,
                    bool joined, std::vector<CellSide>& sides) {
  std::vector<Window> windows;
  layer.map().windows_under(box, windows);
  const Unprojection unprojection(layer.map(), box.centre());
  for (const Window& window : windows) {
    const Cells<int> classes = classes_of(layer, window, class_of);
    for (const bool transposed : {false, true}) {
      for_each_side(classes, transposed, joined ? kMostCellsToASide : 1,
                    [&](CellPoint from, CellPoint to, int value_class) {
                      const PlaneSegment side{unprojection.point_of(from), unprojection.point_of(to)};
                      if (PlaneBox::around(side.from, side.to).overlaps(box)) {
                        sides.push_back({side, value_class});
                      }
                    });
    }
  }
}

}  // namespace overland
