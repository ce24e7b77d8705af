#pragma once

#include <vector>

#include "planner/fields/raster.h"

namespace overland {

// Closed rings, in node spacings from a raster's first node. The outer one is first, and runs anticlockwise;
// holes run clockwise.
struct Island {
  std::vector<std::vector<PlanePoint>> rings;
  double area = 0;  // In cells.
};

// The parts of a raster that cost up to `level`. No two rings touch. Throws Interrupted.
std::vector<Island> outline(const CostRaster& raster, float level, const Control& control);

}  // namespace overland
