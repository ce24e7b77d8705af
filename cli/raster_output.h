#pragma once

#include <algorithm>
#include <cstdint>

#include "cli/flags.h"
#include "overland/v1/field.pb.h"
#include "terrain/geo/cells.h"

namespace overland {

// For the commands that gather a streamed raster and write it.

inline Window window_of(const v1::GridLayout& layout) {
  return {0, 0, static_cast<int>(layout.columns()), static_cast<int>(layout.rows())};
}

inline Placement placement_of(const v1::GridLayout& layout) {
  return {{layout.west_m(), layout.cell_size_m(), 0, layout.north_m(), 0, -layout.cell_size_m()}};
}

template <class Rows, class Value>
void copy_rows(const Rows& rows, std::uint32_t first_row, Cells<Value>& cells) {
  const std::size_t first = std::size_t{first_row} * cells.window.columns;
  if (first + rows.size() > cells.values.size()) {
    fail_usage("the server sent rows that lie outside its own raster");
  }
  std::ranges::copy(rows, cells.values.data() + first);
}

}  // namespace overland
