#pragma once

#include <span>
#include <vector>

#include "terrain/elevation/mosaic.h"
#include "terrain/geo/extent.h"
#include "terrain/gis/vector_file.h"

namespace overland {

struct Coastline {
  std::vector<SurfaceLine> lines;    // In any order. Each has the land on its left.
  std::vector<Geocentric> cut_ends;  // Where a line stops for want of its next node.
};

struct Sea {
  std::vector<std::vector<SurfaceLine>> polygons;
  int loose_ends = 0;  // Where the coastline stops on the terrain, and had to be continued.
};

// The sea over a terrain's extent. `bounds` are those that the extracts declare.
Sea make_sea(const Coastline& coastline, std::span<const Extent> bounds, const Extent& terrain,
             const Mosaic& elevation);

}  // namespace overland
