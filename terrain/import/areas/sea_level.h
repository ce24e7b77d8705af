#pragma once

#include <span>

#include "terrain/elevation/mosaic.h"
#include "terrain/import/areas/bounds.h"

namespace overland {

struct KnownCoast {
  std::span<const Ring> chains;
  const CutLine& domain;  // The ground that the sea is made for.
  const CutLine* bounds;  // The extract's. Null if it declares none.
};

// Beyond the ends of a coastline, and outside its extract, the sea's shape is a guess. Where the elevation
// agrees with the coastline that is known, this replaces the guess with the ground that is at sea level and
// joined to the known sea. Throws Failure if the elevation cannot be read.
Polygons follow_sea_level(Polygons sea, const KnownCoast& coast, const Frame& frame, const Mosaic& elevation);

}  // namespace overland
