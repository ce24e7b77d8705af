#pragma once

#include "planner/costmap/query_context.h"
#include "planner/graph/road_graph.h"

namespace overland {

// Moves the edges of each road that has lanes from its road nodes to its lane nodes, and links those to one
// another at junctions and to the verge.
void split_into_lanes(RoadGraph& graph, QueryContext& context);

}  // namespace overland
