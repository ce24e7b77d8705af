#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terrain/features/features.h"
#include "terrain/features/network.h"
#include "terrain/geo/box_index.h"

namespace overland {

// The gap between the end of a barrier or river and the next barrier, river, water or building.
struct Opening {
  Geocentric from;  // A short line through its middle.
  Geocentric to;
  float width_m = 0;
};

// A world's gaps of up to 100 m. A grid finds a narrow one only by luck. Immutable and thread-safe.
class Gaps {
 public:
  Gaps(const Features& features, const Network& network);

  std::span<const Opening> all() const { return gaps_; }
  // Appends, rising, the positions in all() of at least those that reach into a box.
  void find(const Box& box, std::vector<std::uint32_t>& found) const { index_.find(box, found); }

 private:
  std::vector<Opening> gaps_;
  BoxIndex index_;
};

}  // namespace overland
