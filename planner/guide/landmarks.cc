#include "planner/guide/landmarks.h"

#include "planner/dijkstra/best_first.h"

namespace overland {
namespace {

// Costs are capped at this, which keeps them potentials and their differences within 32 bits.
constexpr Cost kMostCost = kCostLimit / 2;

// The costs between one node and all others. A Graph for BestFirst.
class Sweep {
 public:
  Sweep(const GuideGraph& graph, NodeIndex from, SearchDirection direction, const Control& control)
      : graph_(graph), direction_(direction), labels_(graph.size(), kNever) {
    constexpr std::uint64_t kSlice = 8192;
    BestFirst search(*this, std::max(0, graph.options().scale.bucket_bits() - 2));
    search.seed(from, 0);
    while (search.advance(kMostCost, kSlice) == SearchStatus::kPaused) {
      throw_if_stopped(control);
    }
  }

  Cost& label(NodeIndex node) { return labels_[node]; }
  bool reaches(NodeIndex node) const { return labels_[node] < kMostCost; }
  std::int32_t cost(NodeIndex node) const {
    return static_cast<std::int32_t>(std::min(labels_[node], kMostCost));
  }

  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue) {
    const std::span<QueueEntry> live = drop_stale(entries, labels_.data());
    for (const QueueEntry entry : live) {
      const auto relax = [&](NodeIndex to, Cost cost) {
        if (entry.label + cost < labels_[to]) {
          queue.push({labels_[to] = entry.label + cost, to});
        }
      };
      if (direction_ == SearchDirection::kForward) {
        graph_.for_each_arc_from(entry.node, relax);
      } else {
        graph_.for_each_arc_into(entry.node, [&](const Neighbour& arc) { relax(arc.to, arc.cost); });
      }
    }
    return live.size();
  }

 private:
  const GuideGraph& graph_;
  SearchDirection direction_;
  std::vector<Cost> labels_;
};

// The nodes that have an arc out: only lane nodes, if those are wanted and there are any.
std::vector<NodeIndex> candidates_in(const GuideGraph& graph, bool on_lanes) {
  std::vector<NodeIndex> nodes;
  for (NodeIndex node = 0; node < graph.size(); ++node) {
    bool leads_on = false;
    graph.for_each_arc_from(node, [&](NodeIndex, Cost) { leads_on = true; });
    if (leads_on && (!on_lanes || graph.is_lane(node))) {
      nodes.push_back(node);
    }
  }
  return nodes.empty() && on_lanes ? candidates_in(graph, false) : nodes;
}

// The largest group of nodes that all reach each other, of those that a few tries find.
std::vector<NodeIndex> main_component(const GuideGraph& graph, const std::vector<NodeIndex>& nodes,
                                      const Control& control) {
  constexpr std::array<std::size_t, 7> kEighths{4, 2, 6, 3, 5, 1, 7};
  std::vector<NodeIndex> largest;
  for (const auto* eighths = kEighths.begin(); eighths != kEighths.end() && 2 * largest.size() < nodes.size();
       ++eighths) {
    const NodeIndex seed = nodes[*eighths * nodes.size() / 8];
    const Sweep out(graph, seed, SearchDirection::kForward, control);
    const Sweep in(graph, seed, SearchDirection::kBackward, control);
    std::vector<NodeIndex> component = nodes;
    std::erase_if(component, [&](NodeIndex node) { return !out.reaches(node) || !in.reaches(node); });
    if (component.size() > largest.size()) {
      largest = std::move(component);
    }
  }
  return largest;
}

}  // namespace

Landmarks::Landmarks(const GuideGraph& graph, bool on_lanes, const Control& control)
    : of_node_(graph.size()) {
  std::vector<NodeIndex> nodes = main_component(graph, candidates_in(graph, on_lanes), control);
  PlaneBox box{{SearchArea::kUnbounded, SearchArea::kUnbounded},
               {-SearchArea::kUnbounded, -SearchArea::kUnbounded}};
  for (const NodeIndex node : nodes) {
    box = box.with(graph.place(node).at);
  }
  // Each is the node nearest a corner of their box, or the middle of a side.
  for (std::size_t i = 0; i < kLandmarks && !nodes.empty(); ++i) {
    const PlanePoint aim{std::lerp(box.min.x, box.max.x, (kSteps[i].x + 1) / 2.0),
                         std::lerp(box.min.y, box.max.y, (kSteps[i].y + 1) / 2.0)};
    const NodeIndex landmark =
        std::ranges::min(nodes, {}, [&](NodeIndex node) { return distance(graph.place(node).at, aim); });
    const Sweep to(graph, landmark, SearchDirection::kBackward, control);
    const Sweep from(graph, landmark, SearchDirection::kForward, control);
    for (NodeIndex node = 0; node < graph.size(); ++node) {
      of_node_[node].potentials[2 * i] = to.cost(node);
      of_node_[node].potentials[2 * i + 1] = -from.cost(node);
    }
  }
}

Landmarks::Potentials Landmarks::of_goal(std::span<const std::pair<NodeIndex, Cost>> exits) const {
  Potentials goal;
  goal.fill(-static_cast<std::int32_t>(kCostLimit));
  for (const auto& [node, cost] : exits) {
    for (std::size_t i = 0; i < goal.size(); ++i) {
      goal[i] = std::max(goal[i],
                         of_node_[node].potentials[i] - static_cast<std::int32_t>(std::min(cost, kMostCost)));
    }
  }
  return goal;
}

}  // namespace overland
