#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "server/map/layers.h"
#include "terrain/elevation_sampler.h"

namespace overland {
namespace {

constexpr int kSide = MapTile::kSide;
constexpr double kMostCellsPerPixel = 16;
constexpr Colour kFlat{238, 240, 228, 255};

using Tint = std::array<double, 3>;

Tint mix(const Tint& from, const Tint& to, double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return {from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]), from[2] + t * (to[2] - from[2])};
}

double contour_interval_m(double pixel_m) {
  constexpr std::array kIntervalsM{5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0};
  return *std::lower_bound(kIntervalsM.begin(), kIntervalsM.end() - 1, 2.5 * pixel_m);
}

// How much of a pixel the nearest contour covers. Every fifth is darker.
double contour_ink(double height_m, double rise_per_pixel_m, double interval_m) {
  const double level = std::round(height_m / interval_m);
  const double pixels_away = std::abs(height_m - level * interval_m) / std::max(rise_per_pixel_m, 1e-6);
  const double room = std::min(1.0, interval_m / (6 * rise_per_pixel_m + 1e-6));
  return std::max(0.0, 1 - pixels_away) * (std::fmod(level, 5) == 0 ? 0.36 : 0.18 * room);
}

// Lit from the north-west. `uphill` is rise over run, east and north.
Colour shade(double height_m, PlanePoint uphill, double pixel_m, double interval_m) {
  constexpr Tint kLowland{234, 240, 222};
  constexpr Tint kUpland{244, 238, 226};
  constexpr Tint kSunlit{255, 254, 246};
  constexpr Tint kShadow{92, 104, 122};
  constexpr Tint kContour{140, 108, 72};
  constexpr double kExaggeration = 1.5;
  const PlanePoint slope = kExaggeration * uphill;
  const double light = (1 + 0.7 * (slope.x - slope.y)) / std::sqrt(1 + dot(slope, slope));
  Tint tint = mix(kLowland, kUpland, height_m / 1500);
  tint = light > 1 ? mix(tint, kSunlit, 2.5 * (light - 1)) : mix(tint, kShadow, 0.46 * (1 - light));
  tint = mix(tint, kContour, contour_ink(height_m, length(uphill) * pixel_m, interval_m));
  const auto byte = [](double value) { return static_cast<std::uint8_t>(value); };
  return {byte(tint[0]), byte(tint[1]), byte(tint[2]), 255};
}

// A line of latitude is almost straight across a few pixels, so only some of a row's points are projected.
std::vector<PlanePoint> row_of(const MapTile& tile, int y) {
  constexpr int kStride = 16;
  std::vector<PlanePoint> points;
  PlanePoint left = tile.to_plane({0, y + 0.5});
  for (int x = kStride; x <= kSide; x += kStride) {
    const PlanePoint right = tile.to_plane({1.0 * x, y + 0.5});
    for (int i = 0; i < kStride; ++i) {
      points.push_back(lerp(left, right, (i + 0.5) / kStride));
    }
    left = right;
  }
  return points;
}

std::vector<float> heights_beside(ElevationSampler& sampler, std::vector<PlanePoint> points,
                                  PlanePoint offset) {
  for (PlanePoint& point : points) {
    point = point + offset;
  }
  std::vector<float> heights_m(points.size());
  sampler.heights(points, heights_m);
  return heights_m;
}

// Grades are measured over a whole cell, which hides the facets of the bilinear surface.
std::vector<float> grades_along(ElevationSampler& sampler, const std::vector<PlanePoint>& points,
                                PlanePoint step) {
  std::vector<float> grades = heights_beside(sampler, points, 0.5 * step);
  const std::vector<float> behind_m = heights_beside(sampler, points, -0.5 * step);
  for (std::size_t i = 0; i < grades.size(); ++i) {
    const float rise_m = grades[i] - behind_m[i];
    grades[i] = std::isnan(rise_m) ? 0 : rise_m / static_cast<float>(length(step));
  }
  return grades;
}

CellSize cell_under(ElevationSampler& sampler, const MapTile& tile) {
  return sampler.cell_size(PlaneBox().grown(kSide * tile.pixel_m() / 2));
}

Picture draw_coverage(const Extent& extent, const MapTile& tile) {
  Picture picture(kSide);
  for (int y = 0; y < kSide; ++y) {
    const std::vector<PlanePoint> points = row_of(tile, y);
    for (int x = 0; x < kSide; ++x) {
      const Geodetic place = to_geodetic(tile.frame().to_surface(points[x]));
      picture.at(x, y) = extent.contains(place.latitude_deg, place.longitude_deg) ? kFlat : Colour();
    }
  }
  return picture;
}

}  // namespace

bool is_near_enough(const World& world, const MapTile& tile) {
  // A world this small is quick to read whole.
  constexpr double kFewCells = 64e6;
  double cells = 0;
  for (const ElevationFileReport& file : world.report().elevation) {
    cells += 1.0 * file.columns * file.rows;
  }
  ElevationSampler sampler(world, tile.frame());
  return cells <= kFewCells || tile.pixel_m() <= kMostCellsPerPixel * cell_under(sampler, tile).short_m;
}

Picture draw_relief(const World& world, const MapTile& tile, const Control& control) {
  if (!is_near_enough(world, tile)) {
    return draw_coverage(world.report().extent, tile);
  }
  ElevationSampler sampler(world, tile.frame());
  const double step_m = std::max(cell_under(sampler, tile).long_m, tile.pixel_m());
  const double interval_m = contour_interval_m(tile.pixel_m());
  Picture picture(kSide);
  for (int y = 0; y < kSide; ++y) {
    give_way(control);
    const std::vector<PlanePoint> points = row_of(tile, y);
    const std::vector<float> heights_m = heights_beside(sampler, points, {});
    const std::vector<float> east = grades_along(sampler, points, {step_m, 0});
    const std::vector<float> north = grades_along(sampler, points, {0, step_m});
    for (int x = 0; x < kSide; ++x) {
      if (!std::isnan(heights_m[x])) {
        picture.at(x, y) = shade(heights_m[x], {east[x], north[x]}, tile.pixel_m(), interval_m);
      }
    }
  }
  return picture;
}

}  // namespace overland
