#pragma once

#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "terrain/elevation/raster_layer.h"
#include "terrain/geo/cells.h"
#include "terrain/geo/frame.h"
#include "terrain/geo/plane.h"

namespace overland {

// The coefficients of 1, u, u², u³, v, uv, u²v, v², uv² and v³.
struct Cubic {
  std::array<double, 10> k{};

  // The coefficients of 1, v and v² at one u, which a whole column of a grid can share.
  std::array<double, 3> at(double u) const {
    return {k[0] + u * (k[1] + u * (k[2] + u * k[3])), k[4] + u * (k[5] + u * k[6]), k[7] + u * k[8]};
  }
  double at(const std::array<double, 3>& of_u, double v) const {
    return of_u[0] + v * (of_u[1] + v * (of_u[2] + v * k[9]));
  }
  double at(double u, double v) const { return at(at(u), v); }
  double slope_in_u(double u, double v) const {
    return k[1] + u * (2 * k[2] + 3 * u * k[3]) + v * (k[5] + 2 * u * k[6] + v * k[8]);
  }
  double slope_in_v(double u, double v) const {
    return k[4] + u * (k[5] + u * k[6]) + v * (2 * (k[7] + u * k[8]) + 3 * v * k[9]);
  }
};

// A square of the plane, and cubics that give its points' cells to a millimetre.
struct Patch {
  PlanePoint centre;
  double half_m = 0;
  Cubic column;  // Of metres from the centre.
  Cubic row;
  bool smooth = false;  // If not, the cubics mean nothing.

  // Without branches, so that loops over it vectorise. Each point is in one patch of each size.
  bool contains(PlanePoint p) const {
    return static_cast<bool>(
        static_cast<int>(p.x >= centre.x - half_m) & static_cast<int>(p.x < centre.x + half_m) &
        static_cast<int>(p.y >= centre.y - half_m) & static_cast<int>(p.y < centre.y + half_m));
  }
  CellPoint cell(PlanePoint p) const {
    return {column.at(p.x - centre.x, p.y - centre.y), row.at(p.x - centre.x, p.y - centre.y)};
  }
  // The steps in the plane to the next column and to the next row.
  std::pair<PlanePoint, PlanePoint> cell_sides(PlanePoint p) const;
};

// From a plane to a sheet's cells, by patches fitted through a few exact points each. A patch that a cubic
// does not fit, as near a pole, is split in four, and the smallest are mapped point by point. Which patch
// serves a point depends on the point alone. Serves one thread at a time.
class CellMap {
 public:
  CellMap(const RasterLayer& raster_layer, const Frame& frame)
      : raster_layer_(&raster_layer), frame_(&frame) {}

  const Patch& patch_at(PlanePoint point) {
    return last_ != nullptr && last_->contains(point) ? *last_ : find(point);
  }

  // NaN where the point has no image.
  CellPoint cell(PlanePoint point) {
    const Patch& patch = patch_at(point);
    return patch.smooth ? patch.cell(point) : exact_cell(point);
  }

  // The same cell, as many turns round the Earth as bring it nearest to another.
  CellPoint beside(CellPoint cell, CellPoint other) const;

  // Appends windows that together hold every cell that a box reaches into.
  void windows_under(const PlaneBox& box, std::vector<Window>& windows);

 private:
  struct Node {
    Patch patch;
    bool split = false;
    std::array<std::unique_ptr<Node>, 4> quarters;
  };

  const Patch& find(PlanePoint point);
  Node& root_at(int column, int row);
  Node& quarter_of(Node& node, bool right, bool up);
  Node fit(PlanePoint centre, double half_m) const;
  CellPoint exact_cell(PlanePoint point) const;
  void windows_under(Node& node, const PlaneBox& box, std::vector<Window>& windows);

  const RasterLayer* raster_layer_;
  const Frame* frame_;
  std::map<std::pair<int, int>, Node> roots_;
  const Patch* last_ = nullptr;
};

}  // namespace overland
