#pragma once

#include <functional>

#include "terrain/gis/vector_file.h"
#include "terrain/import/osm/osm_data.h"

namespace overland {

// Visits a file's tagged objects in order of id. They have the layers and id attributes that converters such
// as ogr2ogr give them, so that one set of rules serves a file before and after it is converted.
void visit_osm_records(const OsmData& data, const OsmFile& file, const std::function<void(Record&)>& visit);

}  // namespace overland
