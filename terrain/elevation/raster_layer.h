#pragma once

#include <memory>
#include <span>
#include <vector>

#include "terrain/elevation/grid_file.h"
#include "terrain/geo/cells.h"
#include "terrain/geo/coordinates.h"

namespace overland {

struct Sphere {
  Geocentric centre;
  double radius_m = 0;
};

// Files that share a CRS and a grid, read as one raster, so that there is no seam between them.
// Where they overlap, the first that has a value gives it.
class RasterLayer {
 public:
  struct Member {
    std::shared_ptr<const GridFile> grid;
    Window window;  // Where the file lies in the sheet.
  };

  explicit RasterLayer(std::shared_ptr<const GridFile> first);

  // False if the file is on another grid.
  bool add(std::shared_ptr<const GridFile> grid);

  std::span<const Member> members() const { return members_; }
  const GridFootprint& first_footprint() const { return members_.front().grid->footprint; }
  double cell_m() const;
  const Window& bounds() const { return bounds_; }
  Sphere sphere() const;
  // How many columns go round the Earth. Zero if the CRS is projected.
  double columns_per_turn() const { return columns_per_turn_; }
  bool touches(const Window& window) const;

  // Exact. NaN where a point has no image.
  void locate(std::span<const Geodetic> places, std::span<CellPoint> cells) const;
  std::vector<Geodetic> places(std::span<const CellPoint> cells) const;

  // With the geoid added and small voids filled, and kAbsentCell outside the files. Throws Failure.
  Cells<float> read(const Window& window) const;

 private:
  const RasterHeader& header() const { return members_.front().grid->file->header(); }
  CellPoint cell_at(double x, double y) const;
  std::vector<Member> members_in(const Window& window) const;
  Cells<float> read_unfilled(const Window& window) const;

  std::vector<Member> members_;
  Window bounds_;
  double columns_per_turn_ = 0;
};

}  // namespace overland
