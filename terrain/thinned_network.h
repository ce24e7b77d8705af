#pragma once

#include <vector>

#include "terrain/features/network.h"
#include "terrain/world.h"

namespace overland {

// A world's network as seen from afar: each run of a feature between junctions is cut into few straight
// segments, none standing for more than a given length. Immutable and thread-safe.
class ThinnedNetwork {
 public:
  // The world must outlive this.
  ThinnedNetwork(const World& world, double longest_m);

  const Network& network() const { return network_; }

  // No point of the world's lines is further than this from the segment that stands for it.
  double tolerance_m() const { return tolerance_m_; }

  // A segment's true length over its straight one.
  float winding(SegmentIndex segment) const { return runs_[segment].winding; }

  // As World::heights, with the mean grade.
  SegmentHeights heights(SegmentIndex segment) const;

 private:
  // Of the world's own segments.
  struct Run {
    SegmentIndex first = 0;
    SegmentIndex last = 0;
    float length_m = 0;
    float winding = 1;
  };

  const World& world_;
  double tolerance_m_;
  std::vector<Run> runs_;
  Network network_;
};

}  // namespace overland
