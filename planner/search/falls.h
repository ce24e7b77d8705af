#pragma once

#include <vector>

#include "planner/control.h"
#include "planner/ground/ground.h"
#include "planner/search/cost.h"
#include "planner/search/mesh.h"

namespace overland {

// The most that RoadBound's surface may fall, either way, along the sides of a pair's lower triangle.
struct Falls {
  Cost along_x;
  Cost along_y;
  Cost across;  // The side that the pair shares.
};

// What a metre costs at the least.
struct LeastCosts {
  double on_any_road;
  double off_road;
};

// By pair of triangles, for a ground's roads and zones.
std::vector<Falls> allowed_falls(Ground& ground, const Mesh& mesh, const CostScale& scale, LeastCosts per_m,
                                 const Control& control);

}  // namespace overland
