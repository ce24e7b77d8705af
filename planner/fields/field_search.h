#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "planner/fields/repair.h"
#include "planner/fields/sources.h"

namespace overland {

// The search of a similar field, and the tiles in which the two fields differ.
struct Inheritance {
  std::shared_ptr<const Snapshot> snapshot;
  std::vector<Change> changed;
};

// The way from an endpoint down to a source, or the first part of it.
struct ExtractedPath {
  double cost = 0;  // Of the whole way.
  Route route;
  const Source* source = nullptr;  // Set if the route gets there.
};

// A field's search at one scale of costs. It serves one thread at a time, and is unusable after an exception.
class FieldSearch {
 public:
  // Labels count from `base_cost`, which no source undercuts. The context and the sources must outlive this.
  FieldSearch(QueryContext& context, const GraphOptions& options, std::span<const Source> sources,
              double base_cost, std::optional<Inheritance> inheritance);

  // Runs one slice. Labels up to `limit` are final once it returns anything but kPaused, and not before.
  SearchStatus advance(Cost limit);

  // Capped at kCostLimit, which means too much for this scale.
  Cost label_of(double cost) const;
  double cost_of(Cost label) const { return base_cost_ + scale().to_metric(label); }
  double cost_per_label() const { return scale().to_metric(1); }

  // The cheapest way onto the lattice so far. Its label is kNever if there is none.
  struct Entrance {
    Cost label = kNever;
    const AccessEdge* edge = nullptr;
  };
  Entrance best_entrance(const Endpoint& end);

  // The route from a settled entrance, until `length_m` is covered and the route is on the ground.
  ExtractedPath extract_path(const Endpoint& end, const Entrance& entrance, double length_m);

  // Null while a repair is under way.
  std::shared_ptr<const Snapshot> snapshot();

  const SearchCounts& counts() const { return search_.counts(); }
  std::uint64_t nodes_created() const { return lattice_.nodes_created(); }
  std::size_t memory_bytes() const;

 private:
  const CostScale& scale() const { return lattice_.options().scale; }
  void seed_search();

  // A slice always runs to completion, because the search is shared and no one caller may abandon it. Each
  // caller checks its own memory limit between slices.
  const Control never_stops_{.memory_limit_bytes = std::numeric_limits<std::size_t>::max()};
  std::span<const Source> sources_;
  double base_cost_;
  std::shared_ptr<const Snapshot> inherited_;
  Lattice lattice_;
  BestFirst<Lattice> search_;
  Seeds seeds_;
  std::optional<Repair> repair_;
  std::shared_ptr<const Snapshot> latest_;  // Null once the search has moved on from it.
  std::size_t inherited_bytes_ = 0;
  std::size_t latest_bytes_ = 0;
};

}  // namespace overland
