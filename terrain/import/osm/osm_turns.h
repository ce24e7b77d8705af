#pragma once

#include "terrain/geo/box_index.h"
#include "terrain/import/draft/draft.h"
#include "terrain/import/osm/osm_data.h"

namespace overland {

// Adds a file's turn restrictions that are on the terrain to the draft, and counts those that lack members.
void read_osm_turns(const OsmData& data, const OsmFile& file, const BoxIndex& terrain, Draft& draft);

}  // namespace overland
