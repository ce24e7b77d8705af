#pragma once

#include <map>
#include <span>
#include <vector>

#include "planner/costmap/rules.h"

namespace overland {

// The turn restrictions that bind one mover. Thread-safe.
//
// A restriction through a way depends on how that way was entered. So each of its segments has several
// approaches: zero, and one for each beginning of a restriction that can have been driven to get there.
class TurnRestrictions {
 public:
  // Both must outlive this.
  TurnRestrictions(const World& world, const Rules& rules);

  int approaches(DirectedSegment segment) const;

  struct Turn {
    const TurnRestriction* ban = nullptr;  // Null if the turn is allowed.
    int approach = 0;                      // Of the segment turned into.
  };
  Turn turn(DirectedSegment from, int approach, DirectedSegment to) const;

 private:
  using Sequence = std::span<const DirectedSegment>;

  const TurnRestriction* ban_on(Sequence driven) const;

  std::span<const TurnRestriction> all_;
  const Rules& rules_;
  std::map<DirectedSegment, std::vector<Sequence>> beginnings_;  // By their last segment.
};

}  // namespace overland
