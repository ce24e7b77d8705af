#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/control.h"
#include "planner/schedule/block.h"

namespace overland {

// A place on a route that is not passed before a time on the scenario's clock.
struct Hold {
  double at_m = 0;
  double until_s = 0;
  std::size_t cause = 0;  // See Block.
};

// An entity or a unit on its route, which can be timed again and again.
class Traveller {
 public:
  struct Presence {
    double first_s = kForever;  // Such if it never gets there.
    double last_s = kForever;
    bool starts_there = false;  // Then no wait can keep it out.
  };

  virtual ~Traveller() = default;

  // The holds are in order along the route.
  virtual void travel(std::span<const Hold> holds) = 0;

  // When it was on a block's part of the route.
  virtual Presence presence(const Block& block) const = 0;

  // A hold that keeps it short of a distance for longer, by a delay, than when it last travelled.
  virtual Hold hold_short_of(double at_m, double delay_s) const = 0;
};

// Blocks that touch in place and in time, such as those of a column on the same road, in order. To wait part
// way along would be to stand in one of them, or to stop again at each, so a traveller waits before the
// first.
using BlockChain = std::vector<Block>;

std::vector<BlockChain> chains_of(std::vector<Block> blocks);

struct Waits {
  std::vector<Hold> holds;
  std::vector<std::size_t> causes;  // Of every wait, in order along the route, and last of being stuck.
  std::optional<Block> stuck_at;    // No wait gets it past this.
};

// Finds the shortest waits that keep a traveller out of every block, and leaves it timed with them.
// Throws Interrupted.
Waits give_way(Traveller& traveller, std::span<const BlockChain> chains, const Control& control);

}  // namespace overland
