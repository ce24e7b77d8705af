#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "planner/control.h"
#include "planner/result.h"
#include "planner/search/best_first.h"
#include "terrain/error.h"

namespace overland {

// What all the searches of one plan may spend, and have spent.
class Effort {
 public:
  Effort(const Control& control, std::uint64_t max_expansions)
      : control_(control), max_expansions_(max_expansions) {}

  const Control& control() const { return control_; }
  Statistics& statistics() { return statistics_; }
  // Searches add the ground that they reach to this, if it is set.
  std::optional<std::vector<Strip>>& explored() { return explored_; }
  bool is_spent() const { return statistics_.nodes_expanded >= max_expansions_; }

  // For reports of progress: which of a plan's legs is being searched, and what share of the way it has come.
  void begin_leg(std::size_t leg, std::size_t legs) {
    leg_share_ = 1 / static_cast<double>(legs);
    fraction_ = legs_done_ = static_cast<double>(leg) * leg_share_;
  }
  void note_approach(double share) { fraction_ = std::max(fraction_, legs_done_ + share * leg_share_); }

  // Runs one slice of a search. Slices start small, so that a short search stops soon after its answer.
  // Throws Interrupted, or Failure past the memory limit.
  template <class Graph>
  Halt slice(BestFirst<Graph>& search, const Graph& graph, Cost limit) {
    constexpr std::uint64_t kShortest = 16;
    constexpr std::uint64_t kLongest = 2048;
    throw_if_stopped(control_);
    const SearchCounts before = search.counts();
    const std::uint64_t created_before = graph.nodes_created();
    const std::uint64_t length = std::clamp(before.expanded / 8, kShortest, kLongest);
    const Halt halt = search.advance(limit, std::min(length, max_expansions_ - statistics_.nodes_expanded));
    statistics_.nodes_expanded += search.counts().expanded - before.expanded;
    statistics_.nodes_pruned += search.counts().pruned - before.pruned;
    statistics_.nodes_created += graph.nodes_created() - created_before;
    statistics_.max_concurrent_nodes =
        std::max(statistics_.max_concurrent_nodes, search.counts().most_waiting);
    if (graph.memory_bytes() + search.queue().memory_bytes() > control_.memory_limit_bytes) {
      throw Failure(ErrorKind::kOverLimit,
                    fmt::format("search: needs more than the {} MB that one plan may use; give a wider "
                                "search.node_spacing_m or a narrower search.area_width_m",
                                control_.memory_limit_bytes >> 20));
    }
    if (control_.on_progress && length == kLongest) {
      control_.on_progress({.nodes_expanded = statistics_.nodes_expanded, .fraction = fraction_});
    }
    return halt;
  }

 private:
  const Control& control_;
  std::uint64_t max_expansions_;
  Statistics statistics_;
  double leg_share_ = 1;
  double legs_done_ = 0;
  double fraction_ = 0;
  std::optional<std::vector<Strip>> explored_;
};

}  // namespace overland
