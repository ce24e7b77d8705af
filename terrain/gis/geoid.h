#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>

struct PJconsts;
struct pj_ctx;

namespace overland {

// A grid of heights above the ellipsoid. Thread-safe.
class Geoid {
 public:
  // `grid` is a GTX or GeoTIFF file's path, or its name among PROJ's own. Throws Failure.
  explicit Geoid(const std::string& grid);
  static std::shared_ptr<const Geoid> egm96();

  const std::string& grid() const { return grid_; }

  // NaN outside the grid.
  void heights(std::span<const double> longitudes_deg, std::span<const double> latitudes_deg,
               std::span<double> heights_m) const;

 private:
  std::string grid_;
  std::shared_ptr<pj_ctx> context_;
  std::shared_ptr<PJconsts> shift_;
  mutable std::mutex mutex_;
};

struct GeoidGrid {
  std::string name;  // Empty if PROJ knows of none.
  bool installed = false;
};

// The grid that relates a compound CRS's heights to the ellipsoid near a place.
GeoidGrid find_geoid_grid(const std::string& compound_wkt, double longitude_deg, double latitude_deg);

}  // namespace overland
