#pragma once

#include <memory>
#include <optional>

#include "planner/guide/landmarks.h"
#include "planner/search/budget.h"

namespace overland {

// Whether all that a search sees of the mover's overlay is observers, who tend to stay where they are.
bool can_be_prepared(const Mover& mover);

// The mover without what its guide does not depend on; and whether two such movers have the same guide.
Mover as_prepared(const Mover& mover);
bool share_a_guide(const Mover& a, const Mover& b);

// What one mover's guides can be found from without pricing anything: its guide graph, with landmarks and the
// costmap. It changes how long a plan takes, never its route. Immutable and thread-safe.
class PreparedGuide {
 public:
  // Takes about a second. Null if the world has no guide graph, or the mover cannot be prepared or has a
  // metric that charges for turns. The world and the registry must outlive the result. Throws Interrupted or
  // Failure.
  static std::unique_ptr<const PreparedGuide> prepare(const World& world, const MetricRegistry& metrics,
                                                      const Mover& mover, const Control& control = {});

  PreparedGuide(std::unique_ptr<QueryContext> context, const Control& control);

  const Costmap& costmap() const { return context_->costmap; }
  const GuideGraph& graph() const { return graph_; }
  const Landmarks& landmarks() const { return landmarks_; }
  std::size_t memory_bytes() const;

  // The route that search() finds, if it finds one without coarser costs. The context has guide_settings().
  std::optional<PricedRoute> search(QueryContext& context, const Endpoint& start, const Endpoint& goal,
                                    SearchBudget& budget) const;

 private:
  std::unique_ptr<QueryContext> context_;
  GuideGraph graph_;
  Landmarks landmarks_;
};

}  // namespace overland
