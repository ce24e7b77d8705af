#pragma once

#include <span>
#include <utility>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/graph/cost.h"
#include "planner/heuristics/road_heuristic.h"

namespace overland {

// Places to be bounded, as arrays. Positions are from the goal, where floats are finest.
struct HeuristicQuery {
  std::span<const float> x_m;
  std::span<const float> y_m;
  std::span<const float> height_m;  // NaN is allowed, and its answer means nothing.
};

// A lower bound on the cost from a place to the goal. A pure function of the place.
class Heuristic {
 public:
  // Zero everywhere: a search with no one goal.
  Heuristic() = default;

  // The context must outlive this.
  Heuristic(QueryContext& context, const CostScale& scale, int directions, PlanePoint goal,
            float goal_height_m);

  bool is_zero() const { return metric_ == nullptr && !roads_; }
  PlanePoint goal() const { return goal_; }

  // Makes this the greater of itself and a bound to the same goal, which may be null.
  void raise_to(std::shared_ptr<const RoadHeuristic> roads) {
    roads_ = std::move(roads);
    line_lowered_by_ = std::exchange(lowered_by_, 0);
  }

  // Makes this a bound to the nearest of many goals, given its greatest value at any of them.
  void lower_by(Cost cost) { lowered_by_ = cost; }

  // At most kPaddedNodes places at a time. Throws Failure if the metric gives a negative or NaN bound.
  void at(const HeuristicQuery& places, std::span<Cost> costs) const;
  std::vector<Cost> at(std::span<const RoadNode> road_nodes) const;

 private:
  void measure(const HeuristicQuery& places, float* length_m, float* rise_m) const;

  const PathMetric* metric_ = nullptr;
  CostScale scale_{1, 0};
  PlanePoint goal_;
  float goal_height_m_ = 0;
  Going easiest_;
  bool on_roads_ = false;
  bool is_octile_ = false;
  float penalty_factor_ = 1;
  float spacing_m_ = 0;
  Cost line_lowered_by_ = 0;  // Before the roads raise it.
  std::shared_ptr<const RoadHeuristic> roads_;
  Cost lowered_by_ = 0;
};

}  // namespace overland
