#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "terrain/elevation/cell_sides.h"
#include "terrain/geo/frame.h"
#include "terrain/geo/plane.h"
#include "terrain/world.h"

namespace overland {

// A world's elevation and rasters as seen from one plane, with no PROJ call or lock for each point.
//
// Heights are above the ellipsoid, within a centimetre of World::height_m, and NaN at a void or off the
// terrain. Each answer is a pure function of world, frame and point, whichever call asks. Serves one thread
// at a time, and pins only a bounded number of elevation pages. Throws Failure if a file cannot be read.
class ElevationSampler {
 public:
  // The world must outlive it.
  ElevationSampler(const World& world, const Frame& frame);
  ElevationSampler(ElevationSampler&&) noexcept;
  ElevationSampler& operator=(ElevationSampler&&) noexcept;
  ~ElevationSampler();

  double height_m(PlanePoint point);
  void heights(std::span<const PlanePoint> points, std::span<float> heights_m);

  // Rows of `columns` heights each, x rising within a row and y from row to row.
  void grid_heights(PlanePoint first, double spacing_m, int columns, std::span<float> heights_m);

  // Whether a point is inside the extent of an elevation file, void or not.
  bool covers(PlanePoint point);

  // Of the finest elevation that reaches into the box; where none does, of the world's coarsest.
  CellSize cell_size(const PlaneBox& box);

  // Appends, rising, the fractions of the way along a line at which it passes from one bilinear patch of the
  // surface to the next. Between two of them the height is smooth, and either all void or none.
  void creases(const PlaneSegment& line, std::vector<double>& fractions);

  // Appends at least the part inside the box of the outline between ground that has a height and ground that
  // has none, the terrain's outer edge included.
  void void_outline(const PlaneBox& box, std::vector<PlaneSegment>& outline);

  // The nearest cell of World::raster_names()[raster] at each point. NaN where it has no value.
  void raster_values(std::size_t raster, std::span<const PlanePoint> points, std::span<float> values);

  // The sides of a raster's cells, in and near a box, that part a cell of class zero from one of another
  // class.
  std::vector<CellSide> raster_outline(std::size_t raster, const PlaneBox& box,
                                       const std::function<int(float)>& class_of);

 private:
  class Layers;

  std::unique_ptr<Layers> ground_;
  std::vector<std::unique_ptr<Layers>> rasters_;
  std::vector<PlanePoint> grid_;
};

}  // namespace overland
