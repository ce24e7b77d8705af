#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "planner/search/budget.h"
#include "planner/search/enclosure.h"
#include "planner/search/endpoint.h"
#include "planner/search/lattice.h"

namespace overland {

// A search outwards from an endpoint, with no goal: forwards from a start, or backwards from a goal. It shows
// that an endpoint is enclosed by searching only the enclosure, and not the whole map.
class ReachabilitySearch {
 public:
  // The context and the budget must outlive this.
  ReachabilitySearch(QueryContext& context, EndpointRole role, SearchBudget& budget,
                     std::optional<int> directions = {});

  // Adds nodes to search from. What was reached before is not searched again.
  void add_seeds(std::span<const AccessEdge> access_edges);

  // Searches until this many nodes have been expanded in all. Returns whether it ran out of nodes first.
  bool exhausts_within(std::uint64_t expansions);
  std::uint64_t expanded() const { return search_.counts().expanded; }

  bool has_reached(GridIndex node) { return lattice_.label(lattice_.node(node)) != kNever; }
  bool has_reached(std::span<const AccessEdge> access_edges);
  Enclosure enclosure() { return enclosure_of(lattice_); }
  SavedLabels save_labels() const { return lattice_.save_labels(); }

  // Gives each node on the ground in turn, cheapest first, as an access edge of no length whose cost is the
  // node's from the seeds. Empty once there are no more, or the budget is spent.
  std::optional<AccessEdge> next_settled();

  // The route between such a node and the endpoint that seeded the search, in the direction of travel.
  Route route_to(const AccessEdge& settled, const Endpoint& seed);

 private:
  void settle_more();

  SearchBudget& budget_;
  Lattice lattice_;
  BestFirst<Lattice> search_;
  SearchStatus status_ = SearchStatus::kPaused;
  std::vector<NodeIndex> settled_;  // Those still to be given, costliest first.
  Cost settled_below_ = 0;
  Cost seeded_at_ = 0;  // What was added to the labels of the last seeds.
};

}  // namespace overland
