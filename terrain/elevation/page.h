#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "terrain/geo/cells.h"
#include "terrain/geo/coordinates.h"

namespace overland {

// Two kinds of NaN: a cell that a file has, with no value; and a cell that no file has.
constexpr float kVoidCell = std::numeric_limits<float>::quiet_NaN();
constexpr std::uint32_t kAbsentBits = 0x7FC0'0001;
constexpr float kAbsentCell = std::bit_cast<float>(kAbsentBits);
inline bool is_absent(float cell) { return std::bit_cast<std::uint32_t>(cell) == kAbsentBits; }
inline bool is_void(float cell) { return std::isnan(cell) && !is_absent(cell); }

constexpr int kPageShift = 7;
constexpr int kPageCells = 1 << kPageShift;
// Pages overlap, so that no question about a point needs a second page.
constexpr int kPageMargin = 2;
constexpr int kPageStride = kPageCells + 2 * kPageMargin;

struct PageKey {
  int column = 0;
  int row = 0;

  static PageKey of_cell(int cell_column, int cell_row) {
    return {cell_column >> kPageShift, cell_row >> kPageShift};
  }
  Window own_cells() const { return {column * kPageCells, row * kPageCells, kPageCells, kPageCells}; }
  friend auto operator<=>(const PageKey&, const PageKey&) = default;
};

// The keys of the pages that own a window's cells.
inline Window pages_of(const Window& cells) {
  const PageKey first = PageKey::of_cell(cells.column, cells.row);
  const PageKey last = PageKey::of_cell(cells.end_column() - 1, cells.end_row() - 1);
  return {first.column, first.row, last.column - first.column + 1, last.row - first.row + 1};
}

// A place among four cell centres: the first of them, and the fractions of the way to the others.
struct Spot {
  int column = 0;
  int row = 0;
  float across = 0;
  float down = 0;

  // NaN and distant points become a spot that no sheet has.
  static Spot at(CellPoint point) {
    // Truncating a positive number is a floor that every instruction set has.
    constexpr int kBias = 1 << 30;
    constexpr double kLimit = 1e9;
    const double c = std::min(kLimit, std::max(-kLimit, point.column)) + kBias;
    const double r = std::min(kLimit, std::max(-kLimit, point.row)) + kBias;
    const int whole_c = static_cast<int>(c);
    const int whole_r = static_cast<int>(r);
    return {whole_c - kBias, whole_r - kBias, static_cast<float>(c - whole_c),
            static_cast<float>(r - whole_r)};
  }

  PageKey page() const { return PageKey::of_cell(column, row); }
  int offset() const {
    return ((row & (kPageCells - 1)) + kPageMargin) * kPageStride + (column & (kPageCells - 1)) + kPageMargin;
  }
};

inline float bilinear(float first, float right, float below, float diagonal, float across, float down) {
  const float upper = first + (right - first) * across;
  const float lower = below + (diagonal - below) * across;
  return upper + (lower - upper) * down;
}

// A sheet's height at a spot, and its share of the mosaic's. Coarser sheets give the rest.
struct LayerSample {
  float height_m = kVoidCell;
  float weight = 0;

  float over(float coarser_m) const {
    if (weight == 0) {
      return coarser_m;
    }
    return weight == 1 || std::isnan(coarser_m) ? height_m : coarser_m + (height_m - coarser_m) * weight;
  }
};

struct OutlineSegment {
  Geocentric from;
  Geocentric to;
};

// A square of one sheet, ready to sample. Heights are above the ellipsoid.
struct SheetPage {
  std::vector<float> values;            // kPageStride rows of kPageStride cells.
  std::vector<float> weights;           // The same. Empty where all are 1.
  std::vector<OutlineSegment> outline;  // Between this sheet's ground and none.
  bool has_absent = false;

  // The one page that stands for every place that a sheet does not reach.
  static const std::shared_ptr<const SheetPage>& nowhere();

  LayerSample sample(const Spot& spot) const;
  float nearest(const Spot& spot) const;
  // Whether the outer edge of the sheet passes among the spot's four cells.
  bool is_at_edge(const Spot& spot) const;
  std::size_t bytes() const;
};

// Whether there is ground in the quarter of a page's cell that lies towards two of its neighbours, given as
// steps through the page's values. There is if the cell has a height and no void is among the four that give
// it: at a sheet's edge, the four just inside.
bool is_ground(const float* cell, int step_across, int step_down);

}  // namespace overland
