#pragma once

#include <span>

#include "planner/costmap/route.h"
#include "planner/search/endpoint.h"
#include "planner/search/states.h"

namespace overland {

inline Waypoint waypoint_at(const RoadNode& road_node) {
  return {.at = road_node.at, .height_m = road_node.height_m, .on_ground = road_node.on_ground};
}

// The best route between a state, which is at `node`, and whichever of the endpoints that seeded the search
// it was reached from. It is in the direction of travel, so on a backward lattice it starts at the node.
Route trace(States& states, NodeIndex state, NodeIndex node, std::span<const Endpoint> seeds);

// Extends a route, which ends at `node` and runs against the search, to the neighbour from which the
// search reached that node.
void step_back(Route& route, Lattice& lattice, NodeIndex node, const Neighbour& neighbour);
// The same on any graph. `next` is where the neighbour is.
void step_back(Route& route, const RoadNode& next, const Neighbour& neighbour, bool joins_road_nodes,
               const GraphOptions& options);

// Extends a route from an access edge's node to its endpoint. For a goal that adds to the end of the route,
// and for a start to its beginning.
void attach(Route& route, const AccessEdge& edge, const Endpoint& end, EndpointRole role);

}  // namespace overland
