#pragma once

#include <optional>
#include <string>

#include "terrain/gis/data_files.h"

namespace overland {

// GDAL reads a shapefile whose .dbf is damaged as if it had no attributes, or fewer features. This throws
// Failure for such a file, and returns a warning if the .dbf is missing. Other formats pass.
std::optional<std::string> check_shapefile_attributes(const DataFile& file);

}  // namespace overland
