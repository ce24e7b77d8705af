#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "planner/search/budget.h"
#include "planner/search/endpoint.h"
#include "planner/search/lattice.h"

namespace overland {

// What keeps an exhausted search in.
struct Enclosure {
  std::string causes;  // Commonest first: "river.stream, slopes over 30%".
  bool meets_region_edge = false;
};

Enclosure enclosure_of(Lattice& lattice);

// A search outwards from an end, with no goal: forwards from a start, or backwards from a goal.
// It shows that an end is walled in for the price of the enclosure, not of the map.
class ReachabilitySearch {
 public:
  // The ground and the effort must outlive this.
  ReachabilitySearch(QueryContext& context, EndpointRole role, SearchBudget& budget);

  // Adds an end to flood from. What was flooded before is not flooded again.
  void add_seeds(std::span<const AccessEdge> access_edges);

  // Floods until this many nodes have been expanded in all. Returns whether it ran dry first.
  bool exhausts_within(std::uint64_t expansions);
  std::uint64_t expanded() const { return search_.counts().expanded; }

  bool has_reached(GridIndex node) { return lattice_.label(lattice_.node(node)) != kNever; }
  bool has_reached(std::span<const AccessEdge> access_edges);
  Enclosure enclosure() { return enclosure_of(lattice_); }

  // Floods from `end` to the cheapest node that `accept` agrees to. The route is in the direction of travel.
  std::optional<PricedRoute> route_to_first(const Endpoint& end,
                                            const std::function<bool(const RoadNode&)>& accept);

 private:
  SearchBudget& budget_;
  Lattice lattice_;
  BestFirst<Lattice> search_;
  SearchStatus status_ = SearchStatus::kPaused;
};

}  // namespace overland
