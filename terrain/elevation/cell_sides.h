#pragma once

#include <functional>
#include <vector>

#include "terrain/geo/plane.h"

namespace overland {

class LayerSampler;

// The side of a raster's cell, or of several in a row, in a plane.
struct CellSide {
  PlaneSegment segment;
  int value_class = 0;  // Of the cells on one side. Those on the other are of class zero.
};

// Appends the sides, in and near a box, that part a layer's cells of class zero from its others. `class_of`
// is also asked about NaN, for a cell with no value. With `joined`, sides that follow one another are made
// one.
void add_cell_sides(LayerSampler& layer, const PlaneBox& box, const std::function<int(float)>& class_of,
                    bool joined, std::vector<CellSide>& sides);

}  // namespace overland
