#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "planner/search/effort.h"
#include "planner/search/end.h"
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
class Flood {
 public:
  // The ground and the effort must outlive this.
  Flood(Ground& ground, Role role, Effort& effort);

  // Adds an end to flood from. What was flooded before is not flooded again.
  void pour(std::span<const Link> links);

  // Floods until this many nodes have been expanded in all. Returns whether it ran dry first.
  bool runs_dry_within(std::uint64_t expansions);
  std::uint64_t expanded() const { return search_.counts().expanded; }

  bool has_reached(GridIndex node) { return lattice_.key(lattice_.node(node)) != kNever; }
  bool has_reached(std::span<const Link> links);
  Enclosure enclosure() { return enclosure_of(lattice_); }

  // Floods from `end` to the cheapest node that `accept` agrees to. The route is in the direction of travel.
  std::optional<PricedRoute> route_to_first(const End& end, const std::function<bool(const Post&)>& accept);

 private:
  Effort& effort_;
  Lattice lattice_;
  BestFirst<Lattice> search_;
  Halt halt_ = Halt::kPaused;
};

}  // namespace overland
