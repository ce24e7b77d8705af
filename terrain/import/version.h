#pragma once

#include "base/digest.h"
#include "terrain/import/draft/draft.h"

namespace overland {

// Adds everything in a draft that can change a route.
void add_to_version(const Draft& draft, Digest& digest);

}  // namespace overland
