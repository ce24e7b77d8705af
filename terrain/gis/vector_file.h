#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/geo/coordinates.h"
#include "terrain/gis/crs.h"
#include "terrain/gis/data_files.h"
#include "terrain/gis/tags.h"

namespace overland {

using SurfaceLine = std::vector<Geocentric>;

// A feature's geometry on the ellipsoid, with curves made into lines and collections taken apart.
struct SourceShape {
  std::vector<Geocentric> points;
  std::vector<SurfaceLine> lines;
  std::vector<std::vector<SurfaceLine>> polygons;  // Each is its outer ring, then its holes.
  bool off_earth = false;  // A vertex is no place in the layer's CRS. All else is empty.

  // These three are for a feature that lacks nodes or members, as at the edge of an extract.
  std::string_view repair;                 // What was wrong and what was done, for the report.
  std::vector<Geocentric> cut_ends;        // Where its lines stop for want of the next node.
  std::vector<SurfaceLine> known_outline;  // Of polygons that had to be closed.
};

// One feature of a file, good only during the call that gets it.
struct Record {
  std::string_view layer;
  std::int64_t number = 0;  // Within its layer.
  bool is_osm = false;      // From an OpenStreetMap file, where a closed line may come as a polygon.
  int dimension = -1;       // 0, 1 or 2. Negative if it has no geometry.
  Tags tags;
  std::function<SourceShape()> shape;  // Throws Failure if the layer has no CRS.
  double progress = 0;                 // Through the file, from 0 to 1.
};

// Visits every feature of every layer. `crs` is for layers that have none. Throws Failure.
void read_vector_file(const DataFile& file, const std::string& crs, CrsSet& systems,
                      const std::function<void(Record&)>& visit);

}  // namespace overland
