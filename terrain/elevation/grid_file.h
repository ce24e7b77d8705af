#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "terrain/geo/cells.h"
#include "terrain/geo/coordinates.h"
#include "terrain/geo/extent.h"
#include "terrain/gis/geoid.h"
#include "terrain/gis/raster_file.h"

namespace overland {

// Where cells are on the Earth. NaN where they are not on it.
std::vector<Geodetic> places_of(std::span<const CellPoint> cells, const Placement& placement, const Crs& crs);

// Where a file lies.
struct GridFootprint {
  Geodetic centre;
  std::vector<Geocentric> points;  // Spread over it, corners included.
  Extent extent;
  double cell_width_m = 0;  // At its centre.
  double cell_height_m = 0;

  // Throws Failure if the file's CRS puts it nowhere.
  static GridFootprint of(const RasterFile& file);
};

// A raster file, and what its stored values mean. Thread-safe.
struct GridFile {
  std::shared_ptr<const RasterFile> file;
  GridFootprint footprint;
  bool holds_heights = false;
  double metres_per_unit = 1;
  std::optional<double> nodata;
  std::shared_ptr<const Geoid> geoid;  // Null if heights are above the ellipsoid.
  int fill_voids_cells = 0;
  // The last stored value that read() took for a void, although the file does not declare it. Else zero.
  mutable std::atomic<double> undeclared_void = 0;

  // Scaled, and in metres above the file's own datum if they are heights. Throws Failure.
  Cells<float> read(const Window& window) const;
  // Raises what read() gave by the geoid.
  void raise(Cells<float>& cells) const;
};

// The smallest extent that holds them all.
Extent joint_extent(std::vector<Extent> extents);

}  // namespace overland
