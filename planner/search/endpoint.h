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
  PlanePoint
      lane_heading;  // Along a road, for a vehicle: the lane's direction, of unit length. Otherwise zero.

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

  PlanePoint foot() const { return lerp(road.from.at, road.to.at, fraction); }
};

// Where a route starts or stops. It is not a node, so one lattice serves any number of endpoints.
struct Endpoint {
  Waypoint point;
  bool is_open = false;                   // Whether the entity may stand here off road.
  std::vector<RoadCandidate> candidates;  // The roads that it stands on.
  std::vector<AccessEdge> access_edges;   // Passable ones only. Empty if the place is blocked.

  RoadNode as_road_node() const { return {.at = point.at, .height_m = point.height_m}; }
};

// The endpoint at exactly this point. Of stacked levels it takes the one nearest `height_m`; with no height,
// the ground, or else a bridge over ground that is blocked. Of roads that cross at one height, a vehicle with
// a heading is on the one that runs its way.
Endpoint endpoint_at(QueryContext& context, PlanePoint at, std::optional<double> height_m, EndpointRole role,
                     std::optional<double> heading_deg = {});

struct PricedRoute {
  Route route;
  double cost = 0;
};

// The single segment from one endpoint to another, where they are too near for a node to lie between.
std::optional<PricedRoute> direct_route(QueryContext& context, const Endpoint& start, const Endpoint& goal);

}  // namespace overland
