#pragma once

#include <vector>

#include "planner/search/endpoint.h"

namespace overland {

// Gives an endpoint all its access edges. `roads` holds at least those within a node spacing of it.
void add_access_edges(QueryContext& context, Endpoint& end, EndpointRole role,
                      const std::vector<RoadSegment>& roads);

// What it costs to go off road from an endpoint, or to come to it that way.
double verge_cost(QueryContext& context, const Endpoint& end, EndpointRole role);

// Appends unpriced access edges between an endpoint and the nodes on either side of a place on a road.
void add_edges_along(QueryContext& context, const Endpoint& end, const RoadCandidate& candidate,
                     EndpointRole role, std::vector<AccessEdge>& access_edges);

// For a vehicle on a road that faces, or is to face, a heading. It is on a lane that runs that way, if any
// does, and not on a road across it. To take the opposite lane it must turn round, which one at rest
// does more readily.
void face(QueryContext& context, Endpoint& end, double heading_deg, bool is_at_rest = false);

// For a vehicle that is beside a road and faces along it: adds ways onto that road some way ahead.
void add_merging_edges(QueryContext& context, Endpoint& start, double heading_deg);

// Prices access edges, and drops those that a limit or the metric refuses.
void keep_passable(QueryContext& context, std::vector<AccessEdge>& access_edges);

// The nodes just inside a circle, as a goal: a route from outside that reaches the circle passes one of them.
std::vector<AccessEdge> edges_within(QueryContext& context, PlanePoint centre, double radius_m);

}  // namespace overland
