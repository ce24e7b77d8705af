#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace overland {

// A place in a raster's grid. Cell centres are at whole numbers.
struct CellPoint {
  double column = 0;
  double row = 0;
};

// A rectangle of cells.
struct Window {
  int column = 0;
  int row = 0;
  int columns = 0;
  int rows = 0;

  int end_column() const { return column + columns; }
  int end_row() const { return row + rows; }
  bool empty() const { return columns <= 0 || rows <= 0; }
  std::size_t size() const { return static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows); }
  bool contains(int c, int r) const { return c >= column && c < end_column() && r >= row && r < end_row(); }
  // Of a cell, where the window's cells are stored row by row.
  std::size_t index(int c, int r) const {
    return static_cast<std::size_t>(r - row) * static_cast<std::size_t>(columns) +
           static_cast<std::size_t>(c - column);
  }

  Window grown(int margin) const {
    return {column - margin, row - margin, columns + 2 * margin, rows + 2 * margin};
  }
  Window moved(int by_columns, int by_rows) const {
    return {column + by_columns, row + by_rows, columns, rows};
  }
  Window within(const Window& other) const {
    const int c = std::max(column, other.column);
    const int r = std::max(row, other.row);
    return {c, r, std::min(end_column(), other.end_column()) - c, std::min(end_row(), other.end_row()) - r};
  }
  Window with(const Window& other) const {
    const int c = std::min(column, other.column);
    const int r = std::min(row, other.row);
    return {c, r, std::max(end_column(), other.end_column()) - c, std::max(end_row(), other.end_row()) - r};
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int r = row; r < end_row(); ++r) {
      for (int c = column; c < end_column(); ++c) {
        visit(c, r);
      }
    }
  }
};

// A value for each cell of a window.
template <class T>
struct Cells {
  Window window;
  std::vector<T> values;

  Cells() = default;
  Cells(const Window& where, T value) : window(where), values(where.size(), value) {}

  T& at(int column, int row) { return values[window.index(column, row)]; }
  const T& at(int column, int row) const { return values[window.index(column, row)]; }

  Cells cropped(const Window& part) const {
    Cells result(part, T{});
    part.for_each([&](int c, int r) { result.at(c, r) = at(c, r); });
    return result;
  }
};

// Where a raster's cells lie in its CRS: GDAL's geotransform, which counts from the first cell's corner.
struct Placement {
  std::array<double, 6> t{};

  double determinant() const { return t[1] * t[5] - t[2] * t[4]; }
  double x(CellPoint p) const { return t[0] + t[1] * (p.column + 0.5) + t[2] * (p.row + 0.5); }
  double y(CellPoint p) const { return t[3] + t[4] * (p.column + 0.5) + t[5] * (p.row + 0.5); }
  CellPoint cell(double at_x, double at_y) const {
    return {(t[5] * (at_x - t[0]) - t[2] * (at_y - t[3])) / determinant() - 0.5,
            (t[1] * (at_y - t[3]) - t[4] * (at_x - t[0])) / determinant() - 0.5};
  }
};

}  // namespace overland
