#pragma once

#include <functional>
#include <span>
#include <vector>

#include "terrain/geo/cells.h"

namespace overland {

// The heights of coarser sheets at places in a finer one. NaN where they have none.
using CoarserHeights = std::function<std::vector<float>(std::span<const CellPoint>)>;

// Two surveys never agree, so going straight from one to the other would leave a cliff. Instead the finer
// sheet gets an apron, outside its edges and inside its voids: the coarser ground, moved up or down to meet
// the finer, with a weight that fades to nothing. The finer sheet's own heights never change.
//
// Fills the apron's cells inside `part`, and returns the weights there. `cells` reaches `width_cells` + 1
// past `part`, so that the answer for a cell does not depend on the part.
Cells<float> add_apron(Cells<float>& cells, const Window& part, int width_cells,
                       const CoarserHeights& coarser);

}  // namespace overland
