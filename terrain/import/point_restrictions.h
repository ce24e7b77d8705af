#pragma once

#include "terrain/import/draft.h"

namespace overland {

// Opens barriers at their gates, and makes each ford and weight limit a short road of its own. Marks that are
// on no such line are counted as left out. The draft's lines are densified.
void apply_point_restrictions(Draft& draft);

}  // namespace overland
