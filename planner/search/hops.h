#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "planner/ground/ground.h"
#include "planner/search/bucket_queue.h"
#include "planner/search/lattice_rules.h"

namespace overland {

// An arc that begins or ends at a post, before it is priced.
struct Hop {
  struct End {
    PlanePoint at;
    float height_m = 0;  // Of a post.
    NodeIndex node = 0;
    Cost bound = 0;
  };

  End from;
  End to;
  const Line* line = nullptr;  // Null off road.
  bool forward = true;         // Along the line.
  bool between_posts = false;  // Off road.
  bool allowed = true;         // False if it leaves the search area or the corridor.

  Hop reversed() const { return {to, from, line, !forward, between_posts, allowed}; }
  Cost reduced(Cost cost) const { return cost + to.bound - from.bound; }
};

// Prices hops. Each price is a pure function of its hop, whatever is priced beside it.
class HopPricer {
 public:
  // The references must outlive this.
  HopPricer(Ground& ground, const LatticeRules& rules);

  // No more than the hop's reduced cost, and far quicker to tell.
  Cost least(const Hop& hop) const {
    constexpr double kFreeM = 0.01;  // A leg of next to no length costs nothing.
    const double length_m = hop.line != nullptr ? 0 : distance(hop.from.at, hop.to.at) - kFreeM;
    return hop.reduced(static_cast<Cost>(std::clamp(length_m * least_per_m_, 1.0, 0x1p29)));
  }

  // The reduced cost of each, or kNever. Valid until the next call.
  std::span<const Cost> price(std::span<const Hop> hops);

  // In the direction of travel.
  Leg leg_of(const Hop& hop) const;

 private:
  bool is_passable(const Hop& hop, const Leg& leg);

  Ground& ground_;
  const LatticeRules& rules_;
  double least_per_m_ = 0;  // Off road, in the search's units.
  std::vector<Cost> costs_;
  std::vector<Leg> legs_;
  std::vector<LegPrice> prices_;
};

}  // namespace overland
