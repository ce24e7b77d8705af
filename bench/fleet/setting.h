#pragma once

#include <filesystem>
#include <random>

#include "terrain/import/load.h"

namespace overland::bench {

// From a folder that holds dem.tif and perhaps features.gpkg.
inline WorldSources sources_in(const std::filesystem::path& folder) {
  WorldSources sources{.elevation = {{.path = folder / "dem.tif"}}};
  if (exists(folder / "features.gpkg")) {
    sources.features.push_back({.path = folder / "features.gpkg"});
  }
  return sources;
}

// Places spread evenly over all of a world but its rim, and the same in every run.
class Scatter {
 public:
  Scatter(const World& world, std::uint32_t seed) : extent_(world.report().extent), engine_(seed) {}

  Geodetic at(double north_share, double east_share) const {
    return {std::lerp(extent_.south_deg, extent_.north_deg, north_share),
            std::lerp(extent_.west_deg, extent_.east_deg, east_share), 0};
  }
  Geodetic next() {
    const double north_share = share();
    return at(north_share, share());
  }

 private:
  double share() { return 0.03 + 0.94 * static_cast<double>(engine_()) / 0x1p32; }

  Extent extent_;
  std::mt19937 engine_;
};

}  // namespace overland::bench
