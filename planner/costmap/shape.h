#pragma once

#include <functional>
#include <span>
#include <vector>

#include "planner/costmap/grid.h"
#include "planner/model/overlay.h"
#include "terrain/features/features.h"
#include "terrain/geo/frame.h"

namespace overland {

// A feature's piece or a zone in the plane: the inside of some rings, or all within a radius of some lines.
class Shape {
 public:
  Shape(const Piece& piece, const Frame& frame);
  Shape(const Zone& zone, const Frame& frame);

  std::span<const PlaneSegment> edges() const { return edges_; }
  double radius_m() const { return radius_m_; }
  const PlaneBox& box() const { return box_; }
  bool has_area() const { return filled_ || radius_m_ > 0; }

  bool contains(PlanePoint point) const;

  // All that is less than this far from the point lies inside. Negative outside.
  double depth_m(PlanePoint point) const;

  // Calls `paint(first, last)` for runs of the padded indices of a tile's nodes that lie inside.
  void paint(const Grid& grid, TileIndex tile, const std::function<void(int, int)>& paint) const;

 private:
  void add_run(std::span<const Geocentric> vertices, const Frame& frame);
  void paint_inside(const Grid& grid, TileIndex tile, const std::function<void(int, int)>& paint) const;

  std::vector<PlaneSegment> edges_;
  PlaneBox box_;
  double radius_m_ = 0;
  bool filled_ = false;
};

}  // namespace overland
