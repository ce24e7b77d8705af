#pragma once

#include <mutex>
#include <vector>

#include "planner/search/reachability.h"

namespace overland {

// Remembers large components of the graph that a field does not reach, such as the far side of a river, so
// that each of many entities there need not search to learn that it is in no small enclosure. It answers as
// such a search would. Thread-safe.
class LargeComponents {
 public:
  bool hold(const Endpoint& end) const;

  // Records an endpoint that a search has just shown to be in a large component.
  void learn_from(const Endpoint& end, EndpointRole role, QueryContext& context, SearchBudget& budget);

  std::size_t memory_bytes() const;

 private:
  mutable std::mutex mutex_;
  std::vector<SavedLabels> known_;  // Each has the nodes that lead to one node, which itself leads far.
};

}  // namespace overland
