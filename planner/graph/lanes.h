#pragma once

#include <cstdint>

#include "planner/costmap/query_context.h"

namespace overland {

// A vehicle on a road has a direction, which decides the turns open to it and what they cost. So wherever a
// road has a road node, each of its directions has a lane node of its own, and one more for each further
// approach (see TurnRestrictions). The road node itself stands for the verge, where connectors end. A walker
// needs none of this, and travels from one road node to the next.
bool has_lanes(const QueryContext& context, const RoadSegment& road);

constexpr std::uint64_t kLaneKeyBit = std::uint64_t{1} << 63;  // No road node's key has it.
inline bool is_lane_node(const RoadNode& node) { return (node.key & kLaneKeyBit) != 0; }

// One direction of a road, as it was approached.
struct Lane {
  const RoadSegment* road = nullptr;
  bool forward = true;
  int approach = 0;

  DirectedSegment segment() const { return {road->index, forward}; }

  // The key of a lane's node at the start of an interval. Where a road merely bends, the segments on either
  // side share one node.
  std::uint64_t key(const QueryContext& context, int interval) const;
};

// Calls `visit(lane)` for each lane of a road in one direction. There are none if that direction is closed.
template <class Visit>
void for_each_lane(const QueryContext& context, const RoadSegment& road, bool forward, const Visit& visit) {
  const bool is_open = forward ? road.forward : road.backward;
  const int approaches =
      is_open ? context.permissions.turn_restrictions().approaches({road.index, forward}) : 0;
  for (int approach = 0; approach < approaches; ++approach) {
    visit(Lane{&road, forward, approach});
  }
}

}  // namespace overland
