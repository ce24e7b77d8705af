#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "terrain/geo/coordinates.h"
#include "terrain/geo/plane.h"

namespace overland::test {

// A value for each place, in metres east and north of a landscape's centre.
using Surface = std::function<double(PlanePoint)>;

// The coordinate system that a landscape's files are written in.
enum class Crs : std::uint8_t { kLocal, kGeographic, kUtm };

struct Ground {
  double width_m = 2000;  // West to east.
  double length_m = 2000;
  double cell_m = 10;
  Surface height_m = [](PlanePoint) { return 500.0; };  // Above the ellipsoid. NaN is a void.
  Geodetic centre{47, 8};
  Crs crs = Crs::kLocal;
  std::optional<double> nodata;  // What the file declares.

  // By the azimuthal equidistant projection.
  Geodetic to_earth(PlanePoint point) const;
  PlanePoint to_local(Geodetic place) const;

  std::string crs_name() const;
  PlanePoint to_crs(PlanePoint point) const;
  PlanePoint from_crs(PlanePoint coordinates) const;
};

// A surface sampled at the centres of a Ground's cells.
class Grid {
 public:
  Grid(const Ground& ground, const Surface& surface);

  // Bilinear. NaN beside a void (NaN, or below -20,000) or off the grid.
  double at(PlanePoint point) const;
  // With a margin of so many cells of zero all round, which take no room in the file.
  void write_geotiff(const std::filesystem::path& file, int margin = 0) const;

 private:
  Ground ground_;
  int columns_;
  int rows_;
  PlanePoint cell_;    // In the CRS's units.
  PlanePoint corner_;  // North-west.
  std::vector<float> values_;
};

}  // namespace overland::test
