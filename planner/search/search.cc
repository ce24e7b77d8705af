#include "planner/search/search.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "planner/search/explored.h"
#include "planner/search/trace.h"

namespace overland {
namespace {

// The goal's reachability search starts once the main search has expanded this many nodes. It prices tiles of
// its own, which takes longer among roads.
constexpr std::uint64_t kReachabilityAfter = 8192;
constexpr std::uint64_t kReachabilityAfterAmongRoads = 24'576;

// How far the reachability search may then go. Most enclosures are small, so its share falls as it grows.
std::uint64_t reachability_allowance(std::uint64_t expanded) {
  return std::min(expanded / 48, 1000 + expanded / 250);
}

// Each overflow makes the cost unit this many bits coarser.
constexpr int kHalvingsOnOverflow = 6;

std::vector<RoadNode> road_nodes_of(std::span<const AccessEdge> access_edges) {
  std::vector<RoadNode> road_nodes(access_edges.size());
  std::ranges::transform(access_edges, road_nodes.begin(), &AccessEdge::road_node);
  return road_nodes;
}

// A heuristic aims at one point. Where routes may stop short of that point, the heuristic must be lowered by
// the most that stopping short can save.
Cost excess_at_goal(const Heuristic& heuristic, const Endpoint& goal, const CostScale& scale) {
  const std::vector<Cost> estimates = heuristic.at(road_nodes_of(goal.access_edges));
  Cost excess = 0;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    excess = std::max(excess, estimates[i] - std::min(estimates[i], goal.access_edges[i].scaled_cost(scale)));
  }
  return excess;
}

class Search {
 public:
  Search(QueryContext& context, const SearchTask& task, SearchBudget& budget, int halvings)
      : task_(task),
        budget_(budget),
        scale_(context.segments.typical_step().cost, halvings),
        lattice_(context, {.scale = scale_, .corridor = task.corridor, .directions = task.directions},
                 budget.control(), heuristic_for(context, task, scale_, budget.control())),
        states_(States::over(lattice_)),
        search_(*states_, scale_.bucket_bits()),
        direct_(direct_route(context, task.start, task.goal)) {
    const std::vector<Cost> start_estimates = lattice_.heuristic().at(road_nodes_of(task.start.access_edges));
    for (std::size_t i = 0; i < start_estimates.size(); ++i) {
      const AccessEdge& edge = task.start.access_edges[i];
      const auto [state, turn] =
          states_->enter(edge.node(lattice_), task.start_heading, edge.segment.to - edge.segment.from);
      const bool is_in_corridor =
          task.corridor == nullptr ||
          task.corridor->contains(edge.grid_node.value_or(context.grid.cell(edge.road_node.at)));
      if (turn != kNever && is_in_corridor && context.area.contains(edge.road_node.at)) {
        search_.seed(state, edge.scaled_cost(scale_) + turn + start_estimates[i]);
      }
    }
    const std::vector<Cost> goal_estimates = lattice_.heuristic().at(road_nodes_of(task.goal.access_edges));
    for (std::size_t i = 0; i < goal_estimates.size(); ++i) {
      const AccessEdge& edge = task.goal.access_edges[i];
      exits_.push_back(
          {.edge = &edge, .node = edge.node(lattice_), .cost = edge.scaled_cost(scale_) - goal_estimates[i]});
    }
    if (direct_) {
      best_cost_ = AccessEdge{.cost = direct_->cost}.scaled_cost(scale_);
    }
  }

  // Empty on overflow.
  std::optional<SearchResult> run() {
    SearchStatus status = SearchStatus::kPaused;
    while (status == SearchStatus::kPaused) {
      if (budget_.is_spent()) {
        return give_up(Verdict::kBudgetSpent, {});
      }
      status = budget_.slice(search_, *states_, best_cost_);
      note_arrivals();
      note_approach();
      if (is_goal_enclosed()) {
        return give_up(Verdict::kGoalEnclosed, task_.goal_reachability().enclosure());
      }
    }
    if (best_cost_ < kCostLimit) {
      return SearchResult{.best = best_route()};
    }
    if (status == SearchStatus::kOverflow || best_cost_ != kNever) {
      return std::nullopt;
    }
    return give_up(Verdict::kStartEnclosed, enclosure_of(lattice_));
  }

  Lattice& lattice() { return lattice_; }

 private:
  struct Exit {
    const AccessEdge* edge;
    NodeIndex node;
    Cost cost;  // Reduced.
  };

  void note_arrivals() {
    for (const Exit& exit : exits_) {
      if (lattice_.label(exit.node) >= kCostLimit) {
        continue;
      }
      const auto [state, turn] = states_->leave(exit.node, exit.edge->segment.to - exit.edge->segment.from);
      const Cost cost = turn == kNever ? kNever : states_->label(state) + turn + exit.cost;
      // A tie goes to the first exit, whichever was reached first.
      if (cost < best_cost_ || (cost == best_cost_ && best_exit_ != nullptr && &exit < best_exit_)) {
        best_cost_ = cost;
        best_exit_ = &exit;
        best_state_ = state;
      }
    }
  }

  // Estimates progress. The newest page of nodes is on the frontier, and the area searched grows as the
  // square of the distance covered.
  void note_approach() {
    if (lattice_.node_limit() == 0) {
      return;
    }
    const PlanePoint goal = task_.goal.point.at;
    const double left_m =
        distance(lattice_.position(static_cast<NodeIndex>(lattice_.node_limit() - kTileNodes)), goal);
    const double share = std::max(0.0, 1 - left_m / std::max(1.0, distance(task_.start.point.at, goal)));
    budget_.note_approach(share * share);
  }

  bool is_goal_enclosed() {
    const std::uint64_t expanded = search_.counts().expanded;
    const std::uint64_t first =
        lattice_.context().roads.empty() ? kReachabilityAfter : kReachabilityAfterAmongRoads;
    if (!task_.goal_reachability || best_cost_ != kNever || expanded < first) {
      return false;
    }
    ReachabilitySearch& reachability = task_.goal_reachability();
    reachability_head_start_ = std::min(reachability_head_start_, reachability.expanded());
    return reachability.exhausts_within(reachability_head_start_ + reachability_allowance(expanded)) &&
           !reachability.has_reached(task_.start.access_edges);
  }

  PricedRoute best_route() {
    if (best_exit_ == nullptr) {
      return direct_.value_or(PricedRoute{});
    }
    Route route = trace(*states_, best_state_, best_exit_->node, {&task_.start, 1});
    attach(route, *best_exit_->edge, task_.goal, EndpointRole::kGoal);
    return {std::move(route), scale_.to_metric(best_cost_)};
  }

  SearchResult give_up(Verdict verdict, Enclosure enclosure) {
    SearchResult result{.verdict = verdict, .best = {{task_.start.point}}, .enclosure = std::move(enclosure)};
    std::optional<NodeIndex> nearest;
    // A partial route must not stay at a start that is inside a closed zone.
    const PlanePoint start = task_.start.point.at;
    double nearest_m = lattice_.context().costmap.is_closed({start, start})
                           ? SearchArea::kUnbounded
                           : distance(start, task_.goal.point.at);
    for (NodeIndex node = 0; node < lattice_.node_limit(); ++node) {
      if (lattice_.label(node) < kCostLimit &&
          distance(lattice_.position(node), task_.goal.point.at) < nearest_m &&
          lattice_.road_node(node).on_ground) {
        nearest_m = distance(lattice_.position(node), task_.goal.point.at);
        nearest = node;
      }
    }
    if (nearest) {
      const Cost heuristic = lattice_.heuristic().at(std::array{lattice_.road_node(*nearest)}).front();
      result.best = {trace(*states_, states_->leave(*nearest, {}).state, *nearest, {&task_.start, 1}),
                     scale_.to_metric(lattice_.label(*nearest) - heuristic)};
    }
    return result;
  }

  const SearchTask& task_;
  SearchBudget& budget_;
  const CostScale scale_;
  Lattice lattice_;
  std::unique_ptr<States> states_;
  BestFirst<States> search_;
  std::optional<PricedRoute> direct_;
  std::vector<Exit> exits_;
  Cost best_cost_ = kNever;
  const Exit* best_exit_ = nullptr;
  NodeIndex best_state_ = 0;
  std::uint64_t reachability_head_start_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace

Heuristic heuristic_for(QueryContext& context, const SearchTask& task, const CostScale& scale,
                        const Control& control) {
  Heuristic heuristic(context, scale, task.directions, task.goal.point.at, task.goal.point.height_m);
  heuristic.lower_by(excess_at_goal(heuristic, task.goal, scale));
  if (task.uses_road_heuristic && task.corridor == nullptr) {
    std::vector<PlanePoint> arrivals(task.goal.access_edges.size());
    std::ranges::transform(task.goal.access_edges, arrivals.begin(),
                           [](const AccessEdge& edge) { return edge.segment.to; });
    if (auto roads =
            RoadHeuristic::make(context, scale, task.start.point.at, task.goal.point.at, arrivals, control)) {
      heuristic.raise_to(std::move(roads));
      heuristic.lower_by(excess_at_goal(heuristic, task.goal, scale));
    }
  }
  return heuristic;
}

SearchResult search(QueryContext& context, const SearchTask& task, SearchBudget& budget) {
  // Leave room for a route that costs eight times as much as the straight line.
  const double steps = distance(task.start.point.at, task.goal.point.at) / context.grid.spacing_m();
  for (int halvings = std::max(0, std::ilogb(steps + 1) - 11); halvings <= kMostCostHalvings;
       halvings += kHalvingsOnOverflow) {
    Search attempt(context, task, budget, halvings);
    if (auto result = attempt.run()) {
      if (budget.explored()) {
        add_explored(attempt.lattice(), *budget.explored());
      }
      return std::move(*result);
    }
    if (!task.may_coarsen_costs) {
      return {.verdict = Verdict::kBudgetSpent};
    }
    ++budget.statistics().retries;
  }
  throw Failure(
      ErrorKind::kBadMetric,
      "metric: its costs span too wide a range to add up; refuse a step with infinity, not with a huge cost");
}

}  // namespace overland
