#pragma once

#include <span>

#include "terrain/features/features.h"
#include "terrain/geo/box_index.h"
#include "terrain/geo/extent.h"
#include "terrain/import/draft/draft.h"
#include "terrain/import/draft/loading.h"

namespace overland {

// Adds one feature that covers the terrain outside the mapped boxes, unless they hold all of it.
void add_unmapped_ground(std::span<const Extent> mapped, const Loading& loading, Draft& draft);

// The share of the terrain, from 0 to 1, that is outside the mapped boxes or far from every feature. With no
// boxes, only the second counts. The open sea is left out of the count.
double share_without_features(std::span<const Extent> mapped, const Features& features,
                              const Loading& loading);

}  // namespace overland
