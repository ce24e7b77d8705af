#pragma once

#include "terrain/import/draft/draft.h"

namespace overland {

// Opens barriers at their gates. Makes the part of a road that lies under a barrier, limit, ford, bridge or
// tunnel a section of its own, which has the rules of both. Modifiers that lie on no line are counted as left
// out, unless they can stand alone. The draft's lines are densified.
void apply_modifiers(Draft& draft);

}  // namespace overland
