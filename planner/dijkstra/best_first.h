#pragma once

#include <algorithm>
#include <cstdint>

#include "planner/dijkstra/bucket_queue.h"

namespace overland {

enum class SearchStatus : std::uint8_t {
  kPaused,     // The expansions are used up.
  kSettled,    // Every label up to the limit is final.
  kExhausted,  // All that can be reached has been.
  kOverflow,   // Labels have outgrown the integers; a coarser CostScale is needed.
};

struct SearchCounts {
  std::uint64_t expanded = 0;
  std::uint64_t pruned = 0;
  std::uint64_t most_waiting = 0;
};

// The one loop that searches for routes. It is Dijkstra's algorithm, which becomes A* on a graph whose costs
// are reduced by a heuristic.
//
// A Graph has `Cost& label(NodeIndex)` and `expand(std::span<QueueEntry>, BucketQueue&)`. The latter relaxes
// the arcs out of each entry that is still its node's best, queues the nodes that improve, and returns how
// many entries it expanded.
template <class Graph>
class BestFirst {
 public:
  BestFirst(Graph& graph, int bucket_bits) : graph_(graph), queue_(bucket_bits) {}

  void seed(NodeIndex node, Cost label) {
    if (label < graph_.label(node)) {
      graph_.label(node) = label;
      queue_.push({label, node});
    }
  }

  // Queues a node to be expanded again, at its present label.
  void reopen(NodeIndex node) { queue_.push({graph_.label(node), node}); }

  // Expands about `expansions` more nodes at most. May be called again, with any limit.
  SearchStatus advance(Cost limit, std::uint64_t expansions) {
    const std::uint64_t end = counts_.expanded + expansions;
    while (counts_.expanded < end) {
      counts_.most_waiting = std::max<std::uint64_t>(counts_.most_waiting, queue_.size());
      std::span<QueueEntry> entries = queue_.take(std::min(limit, kCostLimit - 1));
      if (entries.empty()) {
        if (queue_.size() == 0) {
          return SearchStatus::kExhausted;
        }
        return limit < kCostLimit ? SearchStatus::kSettled : SearchStatus::kOverflow;
      }
      const std::size_t allowed = std::min<std::uint64_t>(entries.size(), end - counts_.expanded);
      for (const QueueEntry entry : entries.subspan(allowed)) {
        queue_.push(entry);
      }
      const std::size_t expanded = graph_.expand(entries.first(allowed), queue_);
      counts_.expanded += expanded;
      counts_.pruned += allowed - expanded;
    }
    return SearchStatus::kPaused;
  }

  const SearchCounts& counts() const { return counts_; }
  const BucketQueue& queue() const { return queue_; }
  BucketQueue& queue() { return queue_; }

 private:
  Graph& graph_;
  BucketQueue queue_;
  SearchCounts counts_;
};

}  // namespace overland
