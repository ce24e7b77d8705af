#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/cost.h"
#include "planner/heuristics/mesh.h"

namespace overland {

// A lower bound that knows where the roads are. The straight line at top speed assumes a motorway everywhere.
//
// It is a surface of flat triangles that is zero where routes end, and nowhere falls faster than travel
// costs; so no route can cost less than its height. Any move across a triangle is the sum of two moves along
// the nearest of its sides' directions, worth n sides in all. If the move costs c at the least, and each of
// those two sides falls by c / n at the most, then the surface falls by no more than the move costs. Every
// road through a triangle so limits two of its sides, and open ground limits all three. The highest surface
// within the limits is a shortest-path search along the sides. Obstacles and slopes only add cost, so it
// holds with them too. Where both triangles at a side lie deep in a zone, every move there costs the zone's
// factor more, and so the side may fall that much further. A place outside the mesh takes the height of one
// on the border, which falls no faster than the fastest road.
class RoadHeuristic {
 public:
  // Routes end at the goal, or at any of `arrivals`. Null where it would not pay, or where the metric's bound
  // may be lower for some rise than on the level.
  static std::shared_ptr<const RoadHeuristic> make(QueryContext& context, const CostScale& scale,
                                                   PlanePoint start, PlanePoint goal,
                                                   std::span<const PlanePoint> arrivals,
                                                   const Control& control);

  // Raises each cost to this bound. Positions are from the goal.
  void raise(std::span<const float> x_m, std::span<const float> y_m, std::span<Cost> costs) const;

  RoadHeuristic(const Mesh& mesh, std::vector<float> heights) : mesh_(mesh), heights_(std::move(heights)) {}

 private:
  Mesh mesh_;
  std::vector<float> heights_;  // By corner, in the search's cost units.
};

}  // namespace overland
