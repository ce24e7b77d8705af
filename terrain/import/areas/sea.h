#pragma once

#include <span>
#include <vector>

#include "terrain/elevation/mosaic.h"
#include "terrain/geo/extent.h"
#include "terrain/gis/vector_file.h"

namespace overland {

constexpr const char* kSeaId = "sea";

struct Coastline {
  std::vector<SurfaceLine> lines;    // In any order. Each has the land on its left.
  std::vector<Geocentric> cut_ends;  // Where a line stops for want of its next node.
};

// The sea in a part of the world that one plane can hold.
struct Sea {
  std::vector<std::vector<SurfaceLine>> polygons;
  int loose_ends = 0;  // Where the coastline stops on the terrain, and had to be continued.
};

// The sea over a terrain's extent, in several parts if the coast is very long. `bounds` are those along which
// the extracts were cut.
std::vector<Sea> make_sea(const Coastline& coastline, std::span<const Extent> bounds, const Extent& terrain,
                          const Mosaic& elevation);

}  // namespace overland
