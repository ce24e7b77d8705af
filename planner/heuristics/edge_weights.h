#pragma once

#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/cost.h"
#include "planner/heuristics/mesh.h"

namespace overland {

// The most that RoadHeuristic's surface may fall, either way, along the sides of a pair's lower triangle.
struct EdgeWeights {
  Cost along_x;
  Cost along_y;
  Cost across;  // The side that the pair shares.
};

// What a metre costs at the least.
struct LeastCosts {
  double on_any_road;
  double off_road;
};

// The weights for each pair of triangles, given the context's roads and zones.
std::vector<EdgeWeights> edge_weights(QueryContext& context, const Mesh& mesh, const CostScale& scale,
                                      LeastCosts per_m, const Control& control);

}  // namespace overland
