#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/control.h"
#include "terrain/elevation_sampler.h"
#include "terrain/geo/cells.h"

namespace overland {

// Maps seldom say how tall these are.
constexpr std::uint8_t kWoodHeightM = 15;
constexpr std::uint8_t kBuildingHeightM = 8;

// The woods and buildings round an observer, who stands at the origin of the plane. The building that holds
// the observer hides nothing, and nor do the trees within a short way.
class Screens {
 public:
  // Areas are drawn in square cells, out to `range_m`. The world and the sampler, which has this frame, must
  // outlive this. Throws Interrupted.
  Screens(const World& world, const Frame& frame, ElevationSampler& elevation, double range_m, double cell_m,
          const Control& control);

  // Adds to the height at each point that of what stands there. Throws Failure if a file cannot be read.
  void raise(std::span<const PlanePoint> points, std::span<float> heights_m);

 private:
  void draw(std::span<const PlaneSegment> outline, std::uint8_t height_m);
  std::uint8_t height_of(const Feature& feature) const;

  const World& world_;
  ElevationSampler& elevation_;
  double cell_m_;
  Window window_;
  Cells<std::uint8_t> drawn_m_;       // Empty until something is drawn.
  std::vector<float> wooded_values_;  // Of the land cover raster.
  std::vector<float> values_;
};

}  // namespace overland
