#pragma once

#include <span>

#include "planner/ground/route.h"
#include "planner/search/end.h"
#include "planner/search/states.h"

namespace overland {

inline Waypoint waypoint_at(const Post& post) {
  return {.at = post.at, .height_m = post.height_m, .on_ground = post.on_ground};
}

// The best route between a state, which is at `node`, and whichever of the ends that seeded the search it was
// reached from. It is in the direction of travel, so on a backward lattice it starts at the node.
Route trace(States& states, NodeIndex state, NodeIndex node, std::span<const End> seeds);

// Carries a route that ends at a link's node on to the link's end; or, for a start, begins it there.
void attach(Route& route, const Link& link, const End& end, Role role);

}  // namespace overland
