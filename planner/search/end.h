#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner/ground/ground.h"
#include "planner/ground/route.h"
#include "planner/search/lattice.h"

namespace overland {

enum class Role : std::uint8_t { kStart, kGoal };

// The way from a start to a node of the lattice, or from a node to a goal.
struct Link {
  std::optional<GridIndex> grid_node;  // Unset: the node is `post`.
  Post post;                           // Where the node is, in either case.
  Leg leg;                             // In the direction of travel.
  double cost = 0;

  NodeIndex node(Lattice& lattice) const { return grid_node ? lattice.node(*grid_node) : lattice.node(post); }
  Cost scaled_cost(const CostScale& scale) const {
    return cost == 0 ? 0 : scale.of_step(static_cast<float>(cost));
  }
};

// A place on a line.
struct Perch {
  Line line;
  double fraction = 0;
};

// Where a route starts or stops. It is no node, so that one lattice serves any number of ends.
struct End {
  Waypoint point;
  bool is_open = false;        // Whether the entity may stand here off road.
  std::vector<Perch> perches;  // The lines that it stands on.
  std::vector<Link> links;     // Passable ones only. Empty if the place is blocked.
};

// The end at exactly this point. Of stacked levels it takes the one nearest `height_m`; with no height, the
// ground, or else a bridge over ground that is blocked.
End end_at(Ground& ground, PlanePoint at, std::optional<double> height_m, Role role);

// The nodes just inside a circle, as a goal: a route from outside that reaches the circle passes one of them.
std::vector<Link> links_within(Ground& ground, PlanePoint centre, double radius_m);

struct PricedRoute {
  Route route;
  double cost = 0;
};

// The single leg from one end to another, where they are too near for a node to lie between.
std::optional<PricedRoute> direct_route(Ground& ground, const End& start, const End& goal);

}  // namespace overland
