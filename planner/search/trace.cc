#include "planner/search/trace.h"

#include <algorithm>
#include <stdexcept>

namespace overland {

Route trace(States& states, NodeIndex state, NodeIndex node, std::span<const Endpoint> seeds) {
  Lattice& lattice = states.lattice();
  const bool backward = lattice.options().search_direction == SearchDirection::kBackward;
  Route route{waypoint_at(lattice.road_node(node))};
  while (const auto step = states.step_into(state)) {
    state = step->state;
    node = step->neighbour.to;
    route.push_back(waypoint_at(lattice.road_node(node)));
    Waypoint& leaving = route[route.size() - (backward ? 2 : 1)];
    leaving.road = step->neighbour.road;
    leaving.grade = step->neighbour.grade;
  }
  if (!backward) {
    std::ranges::reverse(route);
  }
  const AccessEdge* best = nullptr;
  const Endpoint* seed = nullptr;
  for (const Endpoint& end : seeds) {
    for (const AccessEdge& edge : end.access_edges) {
      if (edge.road_node.at == lattice.position(node) && edge.node(lattice) == node &&
          (best == nullptr || edge.cost < best->cost)) {
        best = &edge;
        seed = &end;
      }
    }
  }
  if (best == nullptr) {
    throw std::logic_error("a route was traced to a node that no end links to");
  }
  attach(route, *best, *seed, backward ? EndpointRole::kGoal : EndpointRole::kStart);
  return route;
}

void attach(Route& route, const AccessEdge& edge, const Endpoint& end, EndpointRole role) {
  if (edge.segment.from == edge.segment.to) {
    return;
  }
  route.insert(role == EndpointRole::kStart ? route.begin() : route.end(), end.point);
  Waypoint& leaving = role == EndpointRole::kStart ? route.front() : route[route.size() - 2];
  leaving.road = edge.segment.road;
  leaving.grade = edge.segment.grade;
}

}  // namespace overland
