#pragma once

#include <vector>

#include "terrain/elevation/page.h"
#include "terrain/elevation/raster_layer.h"

namespace overland {

// A page's share of the outline between a sheet's ground and none. `cells` are the page's, margin included.
std::vector<OutlineSegment> trace_outline(const Cells<float>& cells, const RasterLayer& raster_layer);

}  // namespace overland
