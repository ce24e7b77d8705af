#pragma once

#include <mutex>
#include <vector>

#include "planner/search/reachability.h"

namespace overland {

// Remembers ground that a field does not reach and that is no small component, such as the far side of a
// river, so that each of many entities there need not search to find that out. What it says of an endpoint
// is what such a search would. Thread-safe.
class LargeComponents {
 public:
  bool hold(const Endpoint& end) const;

  // Of an endpoint that a search has just shown to be in no small component.
  void learn_from(const Endpoint& end, EndpointRole role, QueryContext& context, SearchBudget& budget);

  std::size_t memory_bytes() const;

 private:
  mutable std::mutex mutex_;
  std::vector<SavedLabels> known_;  // Each has the nodes that lead to one node, which itself leads far.
};

}  // namespace overland
