#pragma once

#include <span>
#include <vector>

#include "terrain/gis/areas.h"
#include "terrain/import/areas/bounds.h"

namespace overland {

// An area whose outline has gaps, in a plane.
struct CutArea {
  std::vector<Ring> outer;  // Chains, of which some are rings.
  std::vector<Ring> inner;
  std::vector<Ring> unspecified;  // Only rings.
  Ring cut_ends;                  // Where a chain stops for want of its next node.
  Ring dry_land;                  // Points of roads and buildings, if the area is water.
};

// Bridges gaps with straight lines, and closes an outline that runs out of the extract along the cut. `cut`
// is null if it is not known.
Polygons mend_area(const CutArea& area, const CutLine* cut);

}  // namespace overland
