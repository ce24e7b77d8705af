#include "tests/planner/search/dijkstra.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <queue>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace overland::test {
namespace {

// Hands out each state once, cheapest first. Doubles add whole numbers exactly, far past 32 bits.
template <class State>
class Frontier {
 public:
  using Offer = std::pair<double, State>;

  void offer(double cost, const State& state) {
    if (std::isfinite(cost) && !settled_.contains(state)) {
      queue_.emplace(cost, state);
    }
  }

  std::optional<Offer> settle_next() {
    for (; !queue_.empty(); queue_.pop()) {
      if (settled_.insert(queue_.top().second).second) {
        return queue_.top();
      }
    }
    return std::nullopt;
  }

 private:
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
  std::set<State> settled_;
};

double units(Cost cost) { return cost == kNever ? INFINITY : static_cast<double>(cost); }
bool is_still(PlanePoint move) { return length(move) < kTouchM; }

class LatticeDijkstra {
 public:
  LatticeDijkstra(overland::QueryContext& context, const TurnCost& turn_cost, bool prices_edges)
      : scale_(context.segments.typical_step().cost, 0),
        lattice_(context, {.scale = scale_}, control_),
        turn_cost_(turn_cost),
        prices_edges_(prices_edges) {}

  double least_cost(const Endpoint& start, const Endpoint& goal, PlanePoint start_heading) {
    const auto direct = direct_route(lattice_.context(), start, goal);
    double best = direct ? units(AccessEdge{.cost = direct->cost}.scaled_cost(scale_)) : INFINITY;
    for (const AccessEdge& edge : start.access_edges) {
      offer(units(edge.scaled_cost(scale_)), edge.node(lattice_), start_heading,
            edge.segment.to - edge.segment.from);
    }
    std::vector<Neighbour> neighbours;
    for (auto next = frontier_.settle_next(); next && next->first < best; next = frontier_.settle_next()) {
      const auto [node, x, y] = next->second;
      for (const AccessEdge& edge : goal.access_edges) {
        if (edge.node(lattice_) == node) {
          const double rest =
              turning({x, y}, edge.segment.to - edge.segment.from) + units(edge.scaled_cost(scale_));
          best = std::min(best, next->first + rest);
        }
      }
      lattice_.arcs_from(node, neighbours);
      for (const Neighbour& neighbour : neighbours) {
        offer(next->first + (prices_edges_ ? own_price(node, neighbour) : units(neighbour.cost)),
              neighbour.to, {x, y}, lattice_.position(neighbour.to) - lattice_.position(node));
      }
    }
    return best * scale_.to_metric(1);
  }

 private:
  // A node, and the last move on the way to it; which is zero unless turns cost.
  using State = std::tuple<NodeIndex, double, double>;

  // Which turns and which ways along a road are allowed is not a matter of price, and is the graph's to say.
  double own_price(NodeIndex node, const Neighbour& neighbour) {
    overland::QueryContext& context = lattice_.context();
    const RoadNode from = lattice_.road_node(node);
    const RoadNode to = lattice_.road_node(neighbour.to);
    const bool on_road = neighbour.road != nullptr;
    if (from.at == to.at || (on_road && neighbour.cost == kNever)) {
      return units(neighbour.cost);
    }
    if (on_road ? context.costmap.is_closed({from.at, to.at})
                : !context.permissions.may_leave_roads() || !context.costmap.is_clear({from.at, to.at})) {
      return INFINITY;
    }
    const RouteSegment move{from.at, to.at, neighbour.road, on_road ? to.height_m - from.height_m : NAN,
                            neighbour.grade};
    return context.segments.price({&move, 1}, context.slopes.limits()).front().cost / scale_.to_metric(1);
  }

  double turning(PlanePoint heading, PlanePoint move) const {
    if (!turn_cost_ || is_still(heading) || is_still(move)) {
      return 0;
    }
    const float cost = turn_cost_(std::atan2(cross(move, heading), dot(move, heading)) / kRadiansPerDegree);
    return cost == 0 ? 0 : units(scale_.of_step(cost));
  }

  void offer(double cost, NodeIndex node, PlanePoint heading, PlanePoint move) {
    const PlanePoint last = is_still(move) ? heading : move;
    frontier_.offer(cost + turning(heading, move),
                    turn_cost_ ? State{node, last.x, last.y} : State{node, 0, 0});
  }

  Control control_;
  CostScale scale_;
  Lattice lattice_;
  const TurnCost& turn_cost_;
  bool prices_edges_;
  Frontier<State> frontier_;
};

}  // namespace

double least_cost_on_lattice(overland::QueryContext& context, const Endpoint& start, const Endpoint& goal,
                             const TurnCost& turn_cost, PlanePoint start_heading) {
  return LatticeDijkstra(context, turn_cost, false).least_cost(start, goal, start_heading);
}

double least_cost_at_own_prices(overland::QueryContext& context, const Endpoint& start,
                                const Endpoint& goal) {
  const TurnCost none;
  return LatticeDijkstra(context, none, true).least_cost(start, goal, {});
}

double least_cost_on_grid(int reach, GridIndex start, GridIndex goal,
                          const std::function<double(GridIndex from, GridIndex to)>& edge_cost) {
  Frontier<std::pair<int, int>> frontier;
  frontier.offer(0, {start.x, start.y});
  while (const auto next = frontier.settle_next()) {
    const auto [x, y] = next->second;
    if (x == goal.x && y == goal.y) {
      return next->first;
    }
    for (int to_y = std::max(y - 1, -reach); to_y <= std::min(y + 1, reach); ++to_y) {
      for (int to_x = std::max(x - 1, -reach); to_x <= std::min(x + 1, reach); ++to_x) {
        if (to_x != x || to_y != y) {
          frontier.offer(next->first + edge_cost({x, y}, {to_x, to_y}), {to_x, to_y});
        }
      }
    }
  }
  return INFINITY;
}

}  // namespace overland::test
