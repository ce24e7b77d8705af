#pragma once

#include <map>
#include <memory>
#include <string>

#include "terrain/elevation/grid_file.h"
#include "terrain/import/draft/sources.h"

namespace overland {

struct Datum {
  std::shared_ptr<const Geoid> geoid;  // Null for the ellipsoid.
  std::string name;
  bool assumed = false;
  std::string warning;
};

// Chooses each file's vertical datum. Finding a grid is slow, so the choices are remembered.
class Datums {
 public:
  // Throws Failure if a grid that must be used cannot be read.
  Datum of(const GridFile& grid, const ElevationSource& source);

 private:
  Datum egm96(bool assumed);
  Datum from_grid(const std::string& grid);
  Datum find(const DeclaredDatum& declared, Geodetic place);

  std::shared_ptr<const Geoid> egm96_;
  std::map<std::string, std::shared_ptr<const Geoid>> grids_;
  std::map<std::string, Datum> declared_;
};

}  // namespace overland
