// Data files for tests, in metres east and north of a place in UTM zone 32 unless they say otherwise.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "terrain/geo/frame.h"
#include "terrain/import/load.h"
#include "tests/support/scratch.h"

namespace overland::test {

using Path = std::filesystem::path;
using WorldPtr = std::shared_ptr<const World>;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kUtm = "EPSG:32632";
constexpr PlanePoint kOrigin{500'000, 5'200'000};

Geodetic at(double x, double y);
PlanePoint local(Geocentric point);
Geocentric on_ellipsoid(PlanePoint point);  // The inverse of local().

struct Dem {
  PlanePoint north_west{-500, 500};
  double cell = 10;
  int columns = 100;
  int rows = 100;
  std::function<double(double, double)> value = [](double, double) { return 500; };
  std::string crs = kUtm;
  PlanePoint origin = kOrigin;  // Zero for a file in degrees.
  std::optional<double> nodata;
};

struct Drawn {
  std::string layer;
  std::string wkt;
  std::vector<std::pair<std::string, std::string>> attributes;
};

class Files : public Scratch {
 public:
  Path dem(const std::string& name, const Dem& dem = {}) const;
  Path vectors(const std::string& name, const std::vector<Drawn>& features) const;
  // By gdal_translate or ogr2ogr.
  Path raster_copy(const Path& from, const std::string& name, const std::vector<std::string>& options) const;
  Path vector_copy(const Path& from, const std::string& name, const std::vector<std::string>& options) const;
  Path zip(const std::string& name, const std::vector<Path>& members) const;

  // On flat ground a kilometre across.
  WorldPtr world_with(const std::vector<Drawn>& features) const;
  WorldSources flat_with(const FeatureSource& source) const;
};

std::string bytes_of(const Path& file);
ElevationSource ellipsoidal(const Path& file);
WorldPtr load(const WorldSources& sources, const LoadOptions& options = {});  // Throws.
std::string refusal_of(const WorldSources& sources);
double height_at(const World& world, double x, double y);  // NaN if it has none.

}  // namespace overland::test
