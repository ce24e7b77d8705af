#pragma once

#include <memory>
#include <span>
#include <vector>

#include "planner/control.h"
#include "planner/ground/ground.h"
#include "planner/search/cost.h"

namespace overland {

// A lower bound that knows where the roads are. The straight line at top speed assumes a motorway everywhere.
//
// It is a surface over coarse cells that is zero at the goal, and nowhere falls faster than travel costs; so
// no route can cost less than its height. Interpolated bilinearly, it falls along a unit direction (u, v) by
// at most k (|u| + |v|) per metre, where k is the steepest of the cell's four sides. A cell therefore allows
// its sides k = c / (|u| + |v|) for each road through it that costs at least c per metre, and c / sqrt(2) for
// open ground. The highest surface within those limits is a shortest-path search along the sides. Obstacles,
// slopes and zones only add cost, so the bound holds with them too.
class RoadBound {
 public:
  // Null where it would not pay, or where the metric's bound may be lower for some rise than on the level.
  static std::shared_ptr<const RoadBound> make(Ground& ground, const CostScale& scale, PlanePoint start,
                                               PlanePoint goal, const Control& control);

  // Raises each cost to this bound. Positions are from the goal.
  void raise(std::span<const float> x_m, std::span<const float> y_m, std::span<Cost> costs) const;

  // The cells. Their diagonal runs from start to goal, since that is the direction in which nothing is lost.
  struct Layout {
    int side = 0;     // In corners.
    PlanePoint u;     // Cells per metre along each axis.
    PlanePoint goal;  // In cells.

    PlanePoint cell_of(PlanePoint from_goal) const {
      return goal + PlanePoint{dot(from_goal, u), cross(u, from_goal)};
    }
  };

  RoadBound(const Layout& layout, std::vector<float> heights)
      : layout_(layout), heights_(std::move(heights)) {}

 private:
  Layout layout_;
  std::vector<float> heights_;  // By corner, in the search's cost units.
};

}  // namespace overland
