#pragma once

#include <array>
#include <string>
#include <vector>

#include "terrain/features/network.h"
#include "terrain/features/road_attributes.h"

namespace overland {

struct DirectedSegment {
  SegmentIndex segment = 0;
  bool forward = true;  // From Segment::from to Segment::to.

  friend auto operator<=>(const DirectedSegment&, const DirectedSegment&) = default;
};

// A sequence of segments that must not be driven one straight after another. A mandatory turn, such as
// `only_left_turn`, is stored as a ban on each other way on, U-turns included.
struct TurnRestriction {
  // Two or more: the last segment of the road that leads in, those of any via ways, and the first of the road
  // that leads out. Each starts where the one before it ends.
  std::vector<DirectedSegment> path;
  std::array<bool, kAccessModes.size()> modes{};
  std::string id;    // Such as "relation/17".
  std::string rule;  // Such as "no_left_turn".

  bool binds(AccessMode mode) const { return modes[static_cast<std::size_t>(mode)]; }
};

}  // namespace overland
