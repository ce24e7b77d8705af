#pragma once

#include "terrain/geo/cells.h"

namespace overland {

// Fills each void that has heights all round it and is at most `max_cells` wide and high. A plane stays one.
void fill_small_voids(Cells<float>& cells, int max_cells);

}  // namespace overland
