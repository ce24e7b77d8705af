#pragma once

#include <memory>
#include <optional>

#include "planner/guide/landmarks.h"
#include "planner/search/budget.h"

namespace overland {

// What one mover's guides can be found from without pricing anything: its guide graph, with landmarks and the
// costmap. It changes how long a plan takes, never its route. Immutable and thread-safe.
class PreparedGuide {
 public:
  // Takes about a second. Null if the world has no guide graph, or the mover has an overlay or a metric that
  // charges for turns. The world and the registry must outlive the result. Throws Interrupted or Failure.
  static std::unique_ptr<const PreparedGuide> prepare(const World& world, const MetricRegistry& metrics,
                                                      const Mover& mover, const Control& control = {});

  PreparedGuide(std::unique_ptr<QueryContext> context, const Control& control);

  const Costmap& costmap() const { return context_->costmap; }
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
