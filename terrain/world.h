#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "terrain/elevation/survey.h"
#include "terrain/features/features.h"
#include "terrain/features/land_cover.h"
#include "terrain/features/network.h"
#include "terrain/features/turn_restriction.h"
#include "terrain/geo/coordinates.h"
#include "terrain/report.h"

namespace overland {

// How high a segment of the network runs.
struct SegmentHeights {
  // Above the ellipsoid, and the same for every segment at a vertex: the ground; or, inside a run of bridges
  // and tunnels and across a void, interpolated along the network from the ends. NaN if no end has a height.
  float from_m = 0;
  float to_m = 0;
  // Rise over run from `from` to `to`, smoothed along the line and capped: a DEM is too coarse to give it.
  float grade = 0;
};

class Gaps;
class ThinnedNetwork;
struct WorldParts;

// The ground that plans run on. Immutable and thread-safe.
class World {
 public:
  explicit World(std::shared_ptr<const WorldParts> parts);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // Changes whenever the content does.
  const std::string& version() const;

  const Features& features() const;
  const Network& network() const;
  std::span<const TurnRestriction> turn_restrictions() const;  // Sorted by their paths.
  DrivingSide driving_side() const { return report().roads.driving_side; }
  std::span<const std::string> raster_names() const;
  const LandCoverRaster* land_cover() const;  // Null if the world has none.

  const WorldReport& report() const;
  // Reads the elevation on first use, for a few seconds at most. Throws Failure if a file cannot be read.
  const ElevationSurvey& survey() const;

  // Height above the ellipsoid, interpolated between cell centres. Empty off the terrain or beside a void.
  // Throws Failure if a file cannot be read.
  std::optional<double> height_m(Geodetic point) const;

  // Worked out on first use, then remembered. Throws Failure if a file cannot be read.
  SegmentHeights heights(SegmentIndex segment) const;

  // With segments for up to the greatest power of two within `longest_m`. Made on first use, then remembered.
  const ThinnedNetwork& thinned_network(double longest_m) const;
  // Found on first use, then remembered.
  const Gaps& gaps() const;

  const WorldParts& parts() const { return *parts_; }

 private:
  struct Memory;

  std::shared_ptr<const WorldParts> parts_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace overland
