#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"
#include "planner/search/lattice.h"

namespace overland {

enum class EndpointRole : std::uint8_t { kStart, kGoal };

// The way from a start to a node of the lattice, or from a node to a goal.
struct AccessEdge {
  std::optional<GridIndex> grid_node;  // Unset: the node is `road_node`.
  RoadNode road_node;                  // Where the node is, in either case.
  RouteSegment segment;                // In the direction of travel.
  double cost = 0;
  double penalty = 0;     // The part of the cost that is for leaving or joining a road.
  PlanePoint off_centre;  // Along a road: from its centre line to the endpoint.

  NodeIndex node(Lattice& lattice) const {
    return grid_node ? lattice.node(*grid_node) : lattice.node(road_node);
  }
  Cost scaled_cost(const CostScale& scale) const {
    return cost == 0 ? 0 : scale.of_step(static_cast<float>(cost));
  }
};

// A place on a road.
struct RoadCandidate {
  RoadSegment road;
  double fraction = 0;
};

// Where a route starts or stops. It is not a node, so one lattice serves any number of endpoints.
struct Endpoint {
  Waypoint point;
  bool is_open = false;                   // Whether the entity may stand here off road.
  std::vector<RoadCandidate> candidates;  // The roads that it stands on.
  std::vector<AccessEdge> access_edges;   // Passable ones only. Empty if the place is blocked.
};

// The endpoint at exactly this point. Of stacked levels it takes the one nearest `height_m`; with no height,
// the ground, or else a bridge over ground that is blocked.
Endpoint endpoint_at(QueryContext& context, PlanePoint at, std::optional<double> height_m, EndpointRole role);

// Appends unpriced access edges between an endpoint and the nodes on either side of a place on a road.
void add_edges_along(QueryContext& context, const Endpoint& end, const RoadCandidate& candidate,
                     EndpointRole role, std::vector<AccessEdge>& access_edges);

// Prices access edges, and drops those that a limit or the metric refuses.
void keep_passable(QueryContext& context, std::vector<AccessEdge>& access_edges);

// The nodes just inside a circle, as a goal: a route from outside that reaches the circle passes one of them.
std::vector<AccessEdge> edges_within(QueryContext& context, PlanePoint centre, double radius_m);

struct PricedRoute {
  Route route;
  double cost = 0;
};

// The single segment from one endpoint to another, where they are too near for a node to lie between.
std::optional<PricedRoute> direct_route(QueryContext& context, const Endpoint& start, const Endpoint& goal);

}  // namespace overland
