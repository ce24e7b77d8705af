#include "terrain/sample/sample_land.h"

#include <algorithm>
#include <cmath>

namespace overland::sample_land {
namespace {

constexpr std::uint32_t kSeed = 20;

double smooth_step(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// From about -1 to 1. Each octave is turned, which hides the lattice.
double noise(PlanePoint p, double wavelength_m, int octaves, std::uint32_t seed) {
  p = (1 / wavelength_m) * p;
  double sum = 0;
  double amplitude = 0.7;
  for (int octave = 0; octave < octaves; ++octave) {
    p = {0.8 * p.x - 0.6 * p.y, 0.6 * p.x + 0.8 * p.y};
    const int i = static_cast<int>(std::floor(p.x));
    const int j = static_cast<int>(std::floor(p.y));
    const double u = smooth_step(i, i + 1, p.x);
    const auto along = [&](int row) {
      return (1 - u) * lattice_value(i, row, seed) + u * lattice_value(i + 1, row, seed);
    };
    sum += amplitude * (along(j) + (along(j + 1) - along(j)) * smooth_step(j, j + 1, p.y));
    p = 2.03 * p;
    amplitude *= 0.43;
  }
  return sum;
}

double river_x(double y) { return 3100 + 300 * std::sin(y / 950) + 90 * std::sin(y / 270 + 1); }
double ridge_x(double y) { return 6000 + 250 * std::sin(y / 1400 + 2); }

}  // namespace

double lattice_value(int i, int j, std::uint32_t seed) {
  std::uint32_t bits = static_cast<std::uint32_t>(i) * 0x9E3779B1U +
                       static_cast<std::uint32_t>(j) * 0x85EBCA77U + (seed + kSeed) * 0xC2B2AE3DU;
  bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
  bits = (bits ^ (bits >> 12U)) * 0x297A2D39U;
  return (bits ^ (bits >> 15U)) / 2147483648.0 - 1;
}

PlanePoint pass() { return {ridge_x(kPassY), kPassY}; }
PlanePoint river_at(double y, double aside_m) { return {river_x(y) + aside_m, y}; }

double patch_reach(double angle, std::uint32_t seed) {
  return 1 + 0.3 * noise({std::cos(angle), std::sin(angle)}, 0.8, 3, seed);
}

double height_m(PlanePoint p) {
  const double from_river_m = std::abs(p.x - river_x(p.y));
  const double floor_m = 410 + 0.004 * p.y + 4 * smooth_step(0, 50, from_river_m) + 0.012 * from_river_m;
  const double settled = smooth_step(250, 1100, std::min(distance(p, kVillage), distance(p, kFarm) + 150));
  const double hills_m =
      (75 + 85 * noise(p, 1500, 5, 1)) * smooth_step(60, 1500, from_river_m) * (0.25 + 0.75 * settled);
  const double across = (p.x - ridge_x(p.y) + 170 * noise(p, 800, 3, 2)) / 620;
  const double saddle = 0.3 + 0.7 * smooth_step(0, 1100, std::abs(p.y - kPassY));
  const double crags = 1 - std::abs(noise(p, 900, 5, 3));
  const double ridge_m = (250 + 150 * crags) * saddle * std::exp(-across * across);
  const double land_m = floor_m + hills_m + ridge_m;
  const PlanePoint from_lake = p - kLake;
  if (length(from_lake) > 1400) {
    return land_m;
  }
  const double beyond_shore_m =
      length(from_lake) - 400 * patch_reach(std::atan2(from_lake.y, from_lake.x), 4);
  return kLakeLevelM + (land_m - kLakeLevelM) * smooth_step(0, 800, beyond_shore_m);
}

}  // namespace overland::sample_land
