#include "planner/search/search.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "planner/search/explored.h"
#include "planner/search/trace.h"

namespace overland {
namespace {

// The goal's flood starts once the search has expanded this many nodes. Its own tiles cost more among lines.
constexpr std::uint64_t kFloodAfter = 8192;
constexpr std::uint64_t kFloodAfterAmongLines = 24'576;

// How far the flood may then go. Most enclosures are small, so its share falls as it grows.
std::uint64_t flood_allowance(std::uint64_t expanded) {
  return std::min(expanded / 48, 1000 + expanded / 250);
}

// Each overflow makes the cost unit this many bits coarser.
constexpr int kHalvingsOnOverflow = 6;
constexpr int kMostHalvings = 60;

std::vector<Post> posts_of(std::span<const Link> links) {
  std::vector<Post> posts(links.size());
  std::ranges::transform(links, posts.begin(), &Link::post);
  return posts;
}

// A bound aims at one point. Where routes may stop short of it, it must give up what stopping short can save.
Cost excess_at_goal(const Bound& bound, const End& goal, const CostScale& scale) {
  const std::vector<Cost> bounds = bound.at(posts_of(goal.links));
  Cost excess = 0;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    excess = std::max(excess, bounds[i] - std::min(bounds[i], goal.links[i].scaled_cost(scale)));
  }
  return excess;
}

LatticeRules rules_for(Ground& ground, const SearchTask& task, int halvings, const Control& control) {
  const CostScale scale(ground.typical_step().cost, halvings);
  Bound bound(ground, scale, task.goal.point.at, task.goal.point.height_m);
  bound.lower_by(excess_at_goal(bound, task.goal, scale));
  if (task.uses_road_bound && task.corridor == nullptr) {
    std::vector<PlanePoint> arrivals(task.goal.links.size());
    std::ranges::transform(task.goal.links, arrivals.begin(), [](const Link& link) { return link.leg.to; });
    if (auto roads =
            RoadBound::make(ground, scale, task.start.point.at, task.goal.point.at, arrivals, control)) {
      bound.raise_to(std::move(roads));
      bound.lower_by(excess_at_goal(bound, task.goal, scale));
    }
  }
  return {.scale = scale, .bound = bound, .corridor = task.corridor};
}

class Search {
 public:
  Search(Ground& ground, const SearchTask& task, Effort& effort, int halvings)
      : task_(task),
        effort_(effort),
        lattice_(ground, rules_for(ground, task, halvings, effort.control()), effort.control()),
        scale_(lattice_.rules().scale),
        states_(States::over(lattice_)),
        search_(*states_, scale_.bucket_bits()),
        direct_(direct_route(ground, task.start, task.goal)) {
    const std::vector<Cost> start_bounds = lattice_.rules().bound.at(posts_of(task.start.links));
    for (std::size_t i = 0; i < start_bounds.size(); ++i) {
      const Link& link = task.start.links[i];
      const auto [state, turn] =
          states_->enter(link.node(lattice_), task.start_heading, link.leg.to - link.leg.from);
      if (turn != kNever && ground.region.contains(link.post.at)) {
        search_.seed(state, link.scaled_cost(scale_) + turn + start_bounds[i]);
      }
    }
    const std::vector<Cost> goal_bounds = lattice_.rules().bound.at(posts_of(task.goal.links));
    for (std::size_t i = 0; i < goal_bounds.size(); ++i) {
      const Link& link = task.goal.links[i];
      exits_.push_back(
          {.link = &link, .node = link.node(lattice_), .cost = link.scaled_cost(scale_) - goal_bounds[i]});
    }
    if (direct_) {
      best_cost_ = Link{.cost = direct_->cost}.scaled_cost(scale_);
    }
  }

  // Empty on overflow.
  std::optional<SearchResult> run() {
    Halt halt = Halt::kPaused;
    while (halt == Halt::kPaused) {
      if (effort_.is_spent()) {
        return give_up(Verdict::kBudgetSpent, {});
      }
      halt = effort_.slice(search_, *states_, best_cost_);
      note_arrivals();
      note_approach();
      if (is_goal_enclosed()) {
        return give_up(Verdict::kGoalEnclosed, task_.goal_flood().enclosure());
      }
    }
    if (best_cost_ < kCostLimit) {
      return SearchResult{.best = best_route()};
    }
    if (halt == Halt::kOverflow || best_cost_ != kNever) {
      return std::nullopt;
    }
    return give_up(Verdict::kStartEnclosed, enclosure_of(lattice_));
  }

  Lattice& lattice() { return lattice_; }

 private:
  struct Exit {
    const Link* link;
    NodeIndex node;
    Cost cost;  // Reduced.
  };

  void note_arrivals() {
    for (const Exit& exit : exits_) {
      if (lattice_.key(exit.node) >= kCostLimit) {
        continue;
      }
      const auto [state, turn] = states_->leave(exit.node, exit.link->leg.to - exit.link->leg.from);
      if (turn != kNever && states_->key(state) + turn + exit.cost < best_cost_) {
        best_cost_ = states_->key(state) + turn + exit.cost;
        best_exit_ = &exit;
        best_state_ = state;
      }
    }
  }

  // The newest page of nodes is on the frontier. The ground searched goes as the square of the way come.
  void note_approach() {
    if (lattice_.node_limit() == 0) {
      return;
    }
    const PlanePoint goal = task_.goal.point.at;
    const double left_m =
        distance(lattice_.position(static_cast<NodeIndex>(lattice_.node_limit() - kTileNodes)), goal);
    const double share = std::max(0.0, 1 - left_m / std::max(1.0, distance(task_.start.point.at, goal)));
    effort_.note_approach(share * share);
  }

  bool is_goal_enclosed() {
    const std::uint64_t expanded = search_.counts().expanded;
    const std::uint64_t first = lattice_.ground().lines.empty() ? kFloodAfter : kFloodAfterAmongLines;
    if (!task_.goal_flood || best_cost_ != kNever || expanded < first) {
      return false;
    }
    Flood& flood = task_.goal_flood();
    flood_head_start_ = std::min(flood_head_start_, flood.expanded());
    return flood.runs_dry_within(flood_head_start_ + flood_allowance(expanded)) &&
           !flood.has_reached(task_.start.links);
  }

  PricedRoute best_route() {
    if (best_exit_ == nullptr) {
      return direct_.value_or(PricedRoute{});
    }
    Route route = trace(*states_, best_state_, best_exit_->node, {&task_.start, 1});
    attach(route, *best_exit_->link, task_.goal, Role::kGoal);
    return {std::move(route), scale_.to_metric(best_cost_)};
  }

  SearchResult give_up(Verdict verdict, Enclosure enclosure) {
    SearchResult result{.verdict = verdict, .best = {{task_.start.point}}, .enclosure = std::move(enclosure)};
    std::optional<NodeIndex> nearest;
    double nearest_m = distance(task_.start.point.at, task_.goal.point.at);
    for (NodeIndex node = 0; node < lattice_.node_limit(); ++node) {
      if (lattice_.key(node) < kCostLimit &&
          distance(lattice_.position(node), task_.goal.point.at) < nearest_m &&
          lattice_.post(node).on_ground) {
        nearest_m = distance(lattice_.position(node), task_.goal.point.at);
        nearest = node;
      }
    }
    if (nearest) {
      const Cost bound = lattice_.rules().bound.at(std::array{lattice_.post(*nearest)}).front();
      result.best = {trace(*states_, states_->leave(*nearest, {}).state, *nearest, {&task_.start, 1}),
                     scale_.to_metric(lattice_.key(*nearest) - bound)};
    }
    return result;
  }

  const SearchTask& task_;
  Effort& effort_;
  Lattice lattice_;
  const CostScale& scale_;
  std::unique_ptr<States> states_;
  BestFirst<States> search_;
  std::optional<PricedRoute> direct_;
  std::vector<Exit> exits_;
  Cost best_cost_ = kNever;
  const Exit* best_exit_ = nullptr;
  NodeIndex best_state_ = 0;
  std::uint64_t flood_head_start_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace

SearchResult search(Ground& ground, const SearchTask& task, Effort& effort) {
  // Leave room for a route eight times dearer than the straight line.
  const double steps = distance(task.start.point.at, task.goal.point.at) / ground.grid.spacing_m();
  for (int halvings = std::max(0, std::ilogb(steps + 1) - 11); halvings <= kMostHalvings;
       halvings += kHalvingsOnOverflow) {
    Search attempt(ground, task, effort, halvings);
    if (auto result = attempt.run()) {
      if (effort.explored()) {
        add_explored(attempt.lattice(), *effort.explored());
      }
      return std::move(*result);
    }
  }
  throw Failure(
      ErrorKind::kBadMetric,
      "metric: its costs span too wide a range to add up; refuse a step with infinity, not with a huge cost");
}

}  // namespace overland
