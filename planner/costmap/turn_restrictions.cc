#include "planner/costmap/turn_restrictions.h"

#include <algorithm>

namespace overland {

TurnRestrictions::TurnRestrictions(const World& world, const Rules& rules)
    : all_(world.turn_restrictions()), rules_(rules) {
  for (const TurnRestriction& restriction : all_) {
    for (std::size_t length = 2; length < restriction.path.size() && rules.obeys(restriction); ++length) {
      const Sequence beginning = Sequence(restriction.path).first(length);
      std::vector<Sequence>& known = beginnings_[beginning.back()];
      // Restrictions are sorted, so those that begin alike come together.
      if (known.empty() || !std::ranges::equal(known.back(), beginning)) {
        known.push_back(beginning);
      }
    }
  }
}

int TurnRestrictions::approaches(DirectedSegment segment) const {
  const auto found = beginnings_.find(segment);
  return found == beginnings_.end() ? 1 : 1 + static_cast<int>(found->second.size());
}

const TurnRestriction* TurnRestrictions::ban_on(Sequence driven) const {
  auto found = std::ranges::partition_point(all_, [&](const TurnRestriction& restriction) {
    return std::ranges::lexicographical_compare(restriction.path, driven);
  });
  for (; found != all_.end() && std::ranges::equal(found->path, driven); ++found) {
    if (rules_.obeys(*found)) {
      return &*found;
    }
  }
  return nullptr;
}

TurnRestrictions::Turn TurnRestrictions::turn(DirectedSegment from, int approach, DirectedSegment to) const {
  Turn turn;
  if (all_.empty()) {
    return turn;
  }
  const Sequence before = approach == 0 ? Sequence(&from, 1) : beginnings_.at(from)[approach - 1];
  std::vector<DirectedSegment> driven(before.begin(), before.end());
  driven.push_back(to);
  const auto onward = beginnings_.find(to);
  // The longest suffix that begins a restriction comes last, and contains all the shorter ones.
  for (std::size_t length = 2; length <= driven.size() && turn.ban == nullptr; ++length) {
    const Sequence ending = Sequence(driven).last(length);
    turn.ban = ban_on(ending);
    for (std::size_t i = 0; onward != beginnings_.end() && i < onward->second.size(); ++i) {
      turn.approach = std::ranges::equal(onward->second[i], ending) ? static_cast<int>(i) + 1 : turn.approach;
    }
  }
  return turn;
}

}  // namespace overland
