#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/control.h"
#include "planner/dijkstra/best_first.h"
#include "planner/model/result.h"

namespace overland {

constexpr std::uint64_t kNoBudget = std::numeric_limits<std::uint64_t>::max();

// What all the searches of one plan may spend, and have spent.
class SearchBudget {
 public:
  SearchBudget(const Control& control, std::uint64_t max_expansions)
      : control_(control), max_expansions_(max_expansions) {}

  const Control& control() const { return control_; }
  Statistics& statistics() { return statistics_; }
  // Searches add the ground that they reach to this, if it is set.
  std::optional<std::vector<Strip>>& explored() { return explored_; }
  bool is_spent() const { return !is_free_ && spent_ >= max_expansions_; }
  std::uint64_t spent() const { return spent_; }
  // While set, nodes are counted in the statistics but not towards the limit.
  void set_free(bool is_free) { is_free_ = is_free; }

  // For reports of progress: which of a plan's legs is being searched, and what share of the way it has come.
  void begin_leg(std::size_t leg, std::size_t legs) {
    leg_share_ = 1 / static_cast<double>(legs);
    fraction_ = legs_done_ = static_cast<double>(leg) * leg_share_;
  }
  void note_approach(double share) { fraction_ = std::max(fraction_, legs_done_ + share * leg_share_); }

  // Runs one slice of a search. A search notices its answer only between slices, so each slice is a small
  // share of the work done so far. Throws Interrupted, or Failure past the memory limit.
  template <class Graph>
  SearchStatus slice(BestFirst<Graph>& search, const Graph& graph, Cost limit) {
    constexpr std::uint64_t kShortest = 16;
    constexpr std::uint64_t kLongest = 2048;
    constexpr std::uint64_t kFirstReport = 8 * kLongest;
    throw_if_stopped(control_);
    const SearchCounts before = search.counts();
    const std::uint64_t created_before = graph.nodes_created();
    const std::uint64_t length = std::clamp(before.expanded / 32, kShortest, kLongest);
    const SearchStatus status =
        search.advance(limit, is_free_ ? length : std::min(length, max_expansions_ - spent_));
    spent_ += is_free_ ? 0 : search.counts().expanded - before.expanded;
    statistics_.nodes_expanded += search.counts().expanded - before.expanded;
    statistics_.nodes_pruned += search.counts().pruned - before.pruned;
    statistics_.nodes_created += graph.nodes_created() - created_before;
    statistics_.max_concurrent_nodes =
        std::max(statistics_.max_concurrent_nodes, search.counts().most_waiting);
    throw_if_over_memory(control_, graph.memory_bytes() + search.queue().memory_bytes());
    if (control_.on_progress && before.expanded >= kFirstReport &&
        before.expanded / kLongest != search.counts().expanded / kLongest) {
      control_.on_progress({.nodes_expanded = statistics_.nodes_expanded, .fraction = fraction_});
    }
    return status;
  }

 private:
  const Control& control_;
  std::uint64_t max_expansions_;
  std::uint64_t spent_ = 0;
  bool is_free_ = false;
  Statistics statistics_;
  double leg_share_ = 1;
  double legs_done_ = 0;
  double fraction_ = 0;
  std::optional<std::vector<Strip>> explored_;
};

}  // namespace overland
