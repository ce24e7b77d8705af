#pragma once

#include <cstdint>

#include "terrain/geo/plane.h"

// The ground of the built-in sample, in metres from its south-west corner.
namespace overland::sample_land {

constexpr PlanePoint kVillage{1900, 3300};
constexpr PlanePoint kFarm{8100, 4300};
constexpr PlanePoint kLake{1400, 6600};
constexpr PlanePoint kLakeShore{2050, 6350};
constexpr PlanePoint kForest{4350, 4700};
constexpr double kPassY = 6500;
constexpr double kNorthBridgeY = 6100;
constexpr double kSouthBridgeY = 2800;
constexpr double kLakeLevelM = 452;

PlanePoint pass();
PlanePoint river_at(double y, double aside_m = 0);
double height_m(PlanePoint p);

// From -1 to 1, as if at random.
double lattice_value(int i, int j, std::uint32_t seed);
// The radius, near 1, of a rounded and uneven patch.
double patch_reach(double angle, std::uint32_t seed);

}  // namespace overland::sample_land
