#include "terrain/elevation/small_voids.h"

#include <cmath>
#include <cstdint>
#include <utility>

#include "terrain/elevation/page.h"

namespace overland {
namespace {

struct Hole {
  std::vector<std::pair<int, int>> cells;
  Window bounds;
  bool enclosed = true;
};

Hole trace_hole(const Cells<float>& cells, int column, int row, Cells<std::uint8_t>& seen) {
  Hole hole{.cells = {{column, row}}, .bounds = {column, row, 1, 1}};
  seen.at(column, row) = 1;
  for (std::size_t next = 0; next < hole.cells.size(); ++next) {
    const Window cell{hole.cells[next].first, hole.cells[next].second, 1, 1};
    hole.bounds = hole.bounds.with(cell);
    cell.grown(1).for_each([&](int c, int r) {
      if (!cells.window.contains(c, r) || is_absent(cells.at(c, r))) {
        hole.enclosed = false;
      } else if (std::isnan(cells.at(c, r)) && std::exchange(seen.at(c, r), 1) == 0) {
        hole.cells.emplace_back(c, r);
      }
    });
  }
  return hole;
}

// The mean of straight lines across the hole in four directions, in which the shorter count for more.
float height_across(const Cells<float>& cells, int column, int row) {
  double sum = 0;
  double total = 0;
  for (const auto& [across, down] : {std::pair(1, 0), std::pair(0, 1), std::pair(1, 1), std::pair(1, -1)}) {
    int ahead = 1;
    int behind = 1;
    while (std::isnan(cells.at(column + ahead * across, row + ahead * down))) {
      ++ahead;
    }
    while (std::isnan(cells.at(column - behind * across, row - behind * down))) {
      ++behind;
    }
    const double weight = 1.0 / (ahead * behind * (across * across + down * down));
    sum += weight * std::lerp(cells.at(column - behind * across, row - behind * down),
                              cells.at(column + ahead * across, row + ahead * down),
                              1.0 * behind / (ahead + behind));
    total += weight;
  }
  return static_cast<float>(sum / total);
}

}  // namespace

void fill_small_voids(Cells<float>& cells, int max_cells) {
  const Cells<float> before = cells;
  Cells<std::uint8_t> seen(cells.window, 0);
  cells.window.for_each([&](int column, int row) {
    if (!is_void(before.at(column, row)) || seen.at(column, row) != 0) {
      return;
    }
    const Hole hole = trace_hole(before, column, row, seen);
    if (!hole.enclosed || std::max(hole.bounds.columns, hole.bounds.rows) > max_cells) {
      return;
    }
    for (const auto& [c, r] : hole.cells) {
      cells.at(c, r) = height_across(before, c, r);
    }
  });
}

}  // namespace overland
