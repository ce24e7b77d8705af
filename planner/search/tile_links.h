#pragma once

#include <cstdint>
#include <vector>

#include "planner/ground/ground.h"
#include "planner/search/lattice_rules.h"
#include "planner/search/tile_edges.h"

namespace overland {

// An arc that begins or ends at a post. Ends number a tile's padded nodes first, and then its posts.
struct TileLink {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  Cost cost = kNever;             // Reduced.
  float grade = 0;                // Of the line, in the direction of travel.
  const Feature* line = nullptr;  // Null off road.
};

// The posts on and just round a tile, and the links out of the tile's own nodes and posts.
// Wherever one node has a link to another, the other has one back, passable or not.
struct TileLinks {
  std::vector<Post> posts;
  std::vector<TileLink> links;  // By rising `from`, and in an order that depends on the tile alone.
};

// `nodes` has just priced the same tile.
TileLinks link_tile(Ground& ground, const LatticeRules& rules, TileIndex tile, const TileEdgePricer& nodes);

// The move along a line from one height to another, as a leg; off road if the line is a gate's.
Leg leg_along(const Line& line, bool forward, const Post& from, const Post& to);

// Whether anything but its price keeps the entity from such a leg.
bool is_barred(Ground& ground, const Line& line, bool forward, const Leg& leg);

}  // namespace overland
