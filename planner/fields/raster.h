#pragma once

#include <vector>

#include "base/control.h"
#include "planner/costmap/grid.h"

namespace overland {

class CostField;

// A field's costs at its grid nodes, in rows from south to north. Infinite where there is no route.
struct CostRaster {
  GridIndex first;  // The south-western node.
  int columns = 0;
  int rows = 0;
  std::vector<float> costs;

  std::size_t index(GridIndex cell) const { return static_cast<std::size_t>(cell.y) * columns + cell.x; }
};

// The least raster that holds all that costs up to `max_cost`, which may be infinite, with a ring of infinity
// round it. Where the entity keeps to roads, the nodes beside them have their costs.
// The field's goals have been located. Throws Interrupted, or Failure past the memory limit.
CostRaster rasterise(CostField& field, double max_cost, const Control& control);

}  // namespace overland
