#include "planner/search/trace.h"

#include <algorithm>
#include <stdexcept>

namespace overland {

Route trace(States& states, NodeIndex state, NodeIndex node, std::span<const End> seeds) {
  Lattice& lattice = states.lattice();
  const bool backward = lattice.rules().sense == Sense::kBackward;
  Route route{waypoint_at(lattice.post(node))};
  while (const auto step = states.step_into(state)) {
    state = step->state;
    node = step->arc.to;
    route.push_back(waypoint_at(lattice.post(node)));
    Waypoint& leaving = route[route.size() - (backward ? 2 : 1)];
    leaving.line = step->arc.line;
    leaving.grade = step->arc.grade;
  }
  if (!backward) {
    std::ranges::reverse(route);
  }
  const Link* best = nullptr;
  const End* seed = nullptr;
  for (const End& end : seeds) {
    for (const Link& link : end.links) {
      if (link.post.at == lattice.position(node) && link.node(lattice) == node &&
          (best == nullptr || link.cost < best->cost)) {
        best = &link;
        seed = &end;
      }
    }
  }
  if (best == nullptr) {
    throw std::logic_error("a route was traced to a node that no end links to");
  }
  attach(route, *best, *seed, backward ? Role::kGoal : Role::kStart);
  return route;
}

void attach(Route& route, const Link& link, const End& end, Role role) {
  if (link.leg.from == link.leg.to) {
    return;
  }
  route.insert(role == Role::kStart ? route.begin() : route.end(), end.point);
  Waypoint& leaving = role == Role::kStart ? route.front() : route[route.size() - 2];
  leaving.line = link.leg.line;
  leaving.grade = link.leg.grade;
}

}  // namespace overland
