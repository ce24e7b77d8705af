#include "planner/alternatives/search_tree.h"

#include "planner/guide/bounded_labels.h"
#include "planner/search/search.h"

namespace overland {
namespace {

class LatticeTree final : public SearchTree {
 public:
  LatticeTree(QueryContext& context, const Endpoint& start, const Endpoint& goal, const CostScale& scale,
              const Control& control)
      : lattice_(context, {.scale = scale, .directions = context.directions()}, control,
                 heuristic_for(context, {.start = start, .goal = goal, .directions = context.directions()},
                               scale, control)),
        search_(lattice_, scale.bucket_bits()) {
    lattice_.expect_tracing();
    const auto estimate = [&](const AccessEdge& edge) {
      return lattice_.heuristic().at(std::span(&edge.road_node, 1)).front();
    };
    for (const AccessEdge& edge : start.access_edges) {
      if (context.area.contains(edge.road_node.at)) {
        entries_.push_back({&edge, edge.node(lattice_), edge.scaled_cost(scale) + estimate(edge)});
        search_.seed(entries_.back().node, entries_.back().cost);
      }
    }
    for (const AccessEdge& edge : goal.access_edges) {
      exits_.push_back({&edge, edge.node(lattice_), edge.scaled_cost(scale) - estimate(edge)});
    }
  }

  void ways_into(NodeIndex node, Cost most, std::vector<WayIn>& ways) override {
    ways.clear();
    lattice_.arcs_into(node, arcs_);
    for (const Neighbour& arc : arcs_) {
      if (const Cost waste = label(arc.to) + arc.cost - label(node); waste <= most) {
        ways.push_back({arc, waste});
      }
    }
  }

  RoadNode place(NodeIndex node) const override { return lattice_.road_node(node); }
  bool is_grid_node(NodeIndex node) const override { return lattice_.grid_index(node).has_value(); }
  const GraphOptions& options() const override { return lattice_.options(); }
  std::size_t memory_bytes() const override { return lattice_.memory_bytes(); }

 private:
  Cost label(NodeIndex node) override { return lattice_.label(node); }
  SearchStatus slice(Cost limit, SearchBudget& budget) override {
    return budget.slice(search_, lattice_, limit);
  }

  Lattice lattice_;
  BestFirst<Lattice> search_;
  std::vector<Neighbour> arcs_;
};

std::vector<SearchTree::Access> access_on(const GuideGraph& graph, const Endpoint& end) {
  std::vector<SearchTree::Access> numbered;
  for (const AccessEdge& edge : end.access_edges) {
    if (const std::optional<NodeIndex> node = graph.node_of(edge)) {
      numbered.push_back({&edge, *node, edge.scaled_cost(graph.options().scale)});
    }
  }
  return numbered;
}

Landmarks::Potentials potentials_of(const PreparedGuide& guide, const Endpoint& goal) {
  std::vector<std::pair<NodeIndex, Cost>> exits;
  for (const SearchTree::Access& exit : access_on(guide.graph(), goal)) {
    exits.emplace_back(exit.node, exit.cost);
  }
  return guide.landmarks().of_goal(exits);
}

class GuideTree final : public SearchTree {
 public:
  GuideTree(const PreparedGuide& guide, const Endpoint& start, const Endpoint& goal)
      : graph_(guide.graph()),
        labels_(graph_, guide.landmarks(), potentials_of(guide, goal)),
        search_(labels_, graph_.options().scale.bucket_bits()) {
    entries_ = access_on(graph_, start);
    exits_ = access_on(graph_, goal);
    for (const Access& entry : entries_) {
      labels_.offer(entry.node, entry.cost, search_.queue());
    }
  }

  void ways_into(NodeIndex node, Cost most, std::vector<WayIn>& ways) override {
    ways.clear();
    const Cost here = labels_.cost(node);
    graph_.for_each_arc_into(node, [&](const Neighbour& arc) {
      const Cost there = labels_.cost(arc.to);
      if (there < kCostLimit && there + arc.cost - here <= most) {
        ways.push_back({arc, there + arc.cost - here});
      }
    });
  }

  RoadNode place(NodeIndex node) const override { return graph_.place(node); }
  bool is_grid_node(NodeIndex node) const override { return graph_.is_grid_node(node); }
  const GraphOptions& options() const override { return graph_.options(); }
  std::size_t memory_bytes() const override { return labels_.memory_bytes(); }

 private:
  Cost label(NodeIndex node) override { return labels_.cost(node); }
  SearchStatus slice(Cost limit, SearchBudget& budget) override {
    return budget.slice(search_, labels_, limit);
  }

  const GuideGraph& graph_;
  BoundedLabels labels_;
  BestFirst<BoundedLabels> search_;
};

}  // namespace

std::unique_ptr<SearchTree> SearchTree::on_lattice(QueryContext& context, const Endpoint& start,
                                                   const Endpoint& goal, const CostScale& scale,
                                                   const Control& control) {
  return std::make_unique<LatticeTree>(context, start, goal, scale, control);
}

std::unique_ptr<SearchTree> SearchTree::on_guide(const PreparedGuide& guide, const Endpoint& start,
                                                 const Endpoint& goal) {
  return std::make_unique<GuideTree>(guide, start, goal);
}

std::optional<Cost> SearchTree::find_best(Cost limit, SearchBudget& budget) {
  Cost best = kNever;
  for (SearchStatus status = SearchStatus::kPaused; status == SearchStatus::kPaused;) {
    if (budget.is_spent()) {
      return std::nullopt;
    }
    status = slice(std::min(limit, best), budget);
    for (const Access& exit : exits_) {
      best = std::min(best, cost_by(exit));
    }
  }
  return best <= limit ? std::optional(best) : std::nullopt;
}

bool SearchTree::grow_to(Cost limit, SearchBudget& budget) {
  while (!budget.is_spent()) {
    if (slice(limit, budget) != SearchStatus::kPaused) {
      return true;
    }
  }
  return false;
}

}  // namespace overland
