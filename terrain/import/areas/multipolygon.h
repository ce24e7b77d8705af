#pragma once

#include <span>
#include <vector>

#include "terrain/geo/extent.h"
#include "terrain/gis/vector_file.h"

namespace overland {

// What is known of an area's outline, as lines in any order and direction.
struct AreaOutline {
  std::vector<SurfaceLine> outer;
  std::vector<SurfaceLine> inner;
  std::vector<SurfaceLine> unspecified;  // Outer or inner, as their nesting shows.
  std::vector<Geocentric> cut_ends;      // Where a line stops for want of its next node.
};

struct ExtractContext {
  std::span<const Extent> bounds;  // Along which the extracts were cut.
  // Points that are surely on land, to tell which side of a cut shore is the water. Empty for other areas.
  std::span<const Geocentric> dry_land;
};

struct AssembledArea {
  std::vector<std::vector<SurfaceLine>> polygons;
  bool had_gaps = false;
};

// Makes polygons of an outline. Gaps inside the extract are bridged with straight lines, and an outline that
// runs out of the extract is closed along its edge.
AssembledArea assemble_area(const AreaOutline& outline, const ExtractContext& extract);

}  // namespace overland
