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

// Adds to a route, which ends at `node` and runs against the search, the neighbour that the node was reached
// from.
void step_back(Route& route, Lattice& lattice, NodeIndex node, const Neighbour& neighbour);

// Carries a route that ends at an access edge's node on to the access edge's endpoint; or, for a start,
// begins it there.
void attach(Route& route, const AccessEdge& edge, const Endpoint& end, EndpointRole role);

}  // namespace overland
