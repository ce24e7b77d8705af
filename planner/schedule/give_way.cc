#include "planner/schedule/give_way.h"

#include <algorithm>
#include <map>

#include "planner/schedule/check_in.h"

namespace overland {
namespace {

constexpr double kTouchingM = 1;
constexpr double kSpareS = 1e-3;  // Rounding must not put an arrival back inside a window.
constexpr int kMostRounds = 5000;

struct Conflict {
  double delay_s = 0;
  std::vector<std::size_t> causes;
  const Block* stuck_at = nullptr;
};

// The least delay that clears a chain, if it made every part of the passage later alike.
Conflict conflict_with(const BlockChain& chain, const Traveller& traveller) {
  std::vector<Traveller::Presence> presences;
  presences.reserve(chain.size());
  for (const Block& block : chain) {
    presences.push_back(traveller.presence(block));
  }
  Conflict conflict;
  for (double tried_s = -1; conflict.delay_s > tried_s;) {
    tried_s = conflict.delay_s;
    for (std::size_t i = 0; i < chain.size(); ++i) {
      const auto [first_s, last_s, starts_there] = presences[i];
      if (!chain[i].during.overlaps(first_s + (starts_there ? 0 : tried_s), last_s + tried_s)) {
        continue;
      }
      if (std::ranges::find(conflict.causes, chain[i].cause) == conflict.causes.end()) {
        conflict.causes.push_back(chain[i].cause);
      }
      if (starts_there || std::isinf(chain[i].during.until_s)) {
        conflict.stuck_at = &chain[i];
        return conflict;
      }
      conflict.delay_s = std::max(conflict.delay_s, chain[i].during.until_s - first_s + kSpareS);
    }
  }
  return conflict;
}

}  // namespace

std::vector<BlockChain> chains_of(std::vector<Block> blocks) {
  struct Open {
    std::size_t chain = 0;
    double reach_m = 0;
  };
  std::ranges::stable_sort(blocks, {}, &Block::from_m);
  std::vector<BlockChain> chains;
  std::vector<Open> open;
  for (const Block& block : blocks) {
    std::erase_if(open, [&](const Open& one) { return one.reach_m + kTouchingM < block.from_m; });
    auto joined = std::ranges::find_if(open, [&](const Open& one) {
      const TimeWindow& before = chains[one.chain].back().during;
      return before.overlaps(block.during.from_s, block.during.until_s) &&
             std::isinf(before.until_s) == std::isinf(block.during.until_s);
    });
    if (joined == open.end()) {
      joined = open.insert(open.end(), {chains.size(), block.to_m});
      chains.emplace_back();
    }
    chains[joined->chain].push_back(block);
    joined->reach_m = std::max(joined->reach_m, block.to_m);
  }
  return chains;
}

// A wait changes all that follows it, and may leave a column's tail standing in an earlier block. So each
// round mends the first conflict along the route, and drops the holds beyond it.
Waits give_way(Traveller& traveller, std::span<const BlockChain> chains, const Control& control) {
  Waits waits;
  std::map<double, std::vector<std::size_t>> causes_at;
  for (int round = 0; !waits.stuck_at; ++round) {
    check_in(control);
    traveller.travel(waits.holds);
    Conflict conflict;
    auto chain = chains.begin();
    while (chain != chains.end() && (conflict = conflict_with(*chain, traveller)).causes.empty()) {
      ++chain;
    }
    if (chain == chains.end()) {
      break;
    }
    if (conflict.stuck_at != nullptr || round == kMostRounds) {
      waits.stuck_at = conflict.stuck_at != nullptr ? *conflict.stuck_at : chain->front();
      causes_at[kForever] = conflict.causes;
      break;
    }
    Hold hold = traveller.hold_short_of(chain->front().from_m, conflict.delay_s);
    hold.cause = conflict.causes.back();
    std::erase_if(waits.holds, [&](const Hold& other) { return other.at_m >= hold.at_m; });
    waits.holds.push_back(hold);
    causes_at.erase(causes_at.upper_bound(hold.at_m), causes_at.end());
    std::ranges::copy(conflict.causes, std::back_inserter(causes_at[hold.at_m]));
  }
  for (const auto& [at_m, causes] : causes_at) {
    std::ranges::copy_if(causes, std::back_inserter(waits.causes), [&](std::size_t cause) {
      return std::ranges::find(waits.causes, cause) == waits.causes.end();
    });
  }
  return waits;
}

}  // namespace overland
