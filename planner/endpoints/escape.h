#pragma once

#include <memory>
#include <optional>

#include "planner/endpoints/leg_search.h"
#include "planner/trajectory/sections.h"

namespace overland {

// The same mover, without the closed zones that hold a point. Empty if none does.
std::optional<Mover> with_zones_lifted(const Mover& mover, const Frame& frame, PlanePoint point);

// The shortest passable way out of the closed zones that hold a start.
class Escape {
 public:
  // Empty unless a closed zone of `ground` holds the point. The references must outlive the result.
  static std::optional<Escape> from(PlanePoint start, QueryContext& context, const MetricRegistry& metrics,
                                    const Mover& mover);

  // Where the start is located: the same ground with those zones lifted.
  QueryContext& inside() const { return *section_.context; }

  struct WayOut {
    RouteSection section;
    Endpoint exit;  // On the ground that has the zones.
    double cost = 0;
  };

  // To the nearest exit that `accept` agrees to.
  std::optional<WayOut> find(const Endpoint& start, const std::function<bool(const Endpoint&)>& accept,
                             SearchBudget& budget) const;

 private:
  Escape(QueryContext& outside, const MetricRegistry& metrics, Mover lifted);

  QueryContext* outside_;
  const MetricRegistry* metrics_;
  RouteSection section_;
};

}  // namespace overland
