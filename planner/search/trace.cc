#include "planner/search/trace.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace overland {

void step_back(Route& route, const RoadNode& next, const Neighbour& neighbour, bool joins_road_nodes,
               const GraphOptions& options) {
  if (next.at == route.back().at && joins_road_nodes) {
    // An arc of no length. The heuristic is the same at both its ends, so its reduced cost is its cost.
    route.back().penalty += static_cast<float>(options.scale.to_metric(neighbour.cost));
    return;
  }
  route.push_back(waypoint_at(next));
  Waypoint& leaving = route[route.size() - (options.search_direction == SearchDirection::kBackward ? 2 : 1)];
  leaving.road = neighbour.road;
  leaving.grade = neighbour.grade;
}

void step_back(Route& route, Lattice& lattice, NodeIndex node, const Neighbour& neighbour) {
  step_back(route, lattice.road_node(neighbour.to), neighbour,
            !lattice.grid_index(node) && !lattice.grid_index(neighbour.to), lattice.options());
}

Route trace(States& states, NodeIndex state, NodeIndex node, std::span<const Endpoint> seeds) {
  Lattice& lattice = states.lattice();
  const bool backward = lattice.options().search_direction == SearchDirection::kBackward;
  Route route{waypoint_at(lattice.road_node(node))};
  while (const auto step = states.step_into(state)) {
    state = step->state;
    step_back(route, lattice, std::exchange(node, step->neighbour.to), step->neighbour);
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
  const bool is_start = role == EndpointRole::kStart;
  (is_start ? route.front() : route.back()).penalty += static_cast<float>(edge.penalty);
  if (edge.segment.from == edge.segment.to) {
    return;
  }
  route.insert(is_start ? route.begin() : route.end(), end.point)->off_centre = edge.off_centre;
  Waypoint& leaving = is_start ? route.front() : route[route.size() - 2];
  leaving.road = edge.segment.road;
  leaving.grade = edge.segment.grade;
}

}  // namespace overland
