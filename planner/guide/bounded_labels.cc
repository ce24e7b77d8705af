#include "planner/guide/bounded_labels.h"

#include <algorithm>

namespace overland {

BoundedLabels::BoundedLabels(const GuideGraph& graph, const Landmarks& landmarks,
                             const Landmarks::Potentials& goal)
    : graph_(graph), landmarks_(landmarks), goal_(goal) {
  costs_->resize(std::max(costs_->size(), graph.size()), kNever);
}

BoundedLabels::~BoundedLabels() {
  for (const NodeIndex node : reached_) {
    (*costs_)[node] = kNever;
  }
}

void BoundedLabels::offer(NodeIndex node, Cost cost, BucketQueue& queue) {
  Cost& least = (*costs_)[node];
  if (cost < least) {
    if (least == kNever) {
      reached_.push_back(node);
    }
    least = cost;
    queue.push({cost + landmarks_.bound(node, goal_), node});
  }
}

// The winners are listed before any is bounded, so that their potentials are fetched side by side.
void BoundedLabels::relax_fan(std::span<const QueueEntry> grid_nodes, int fan, BucketQueue& queue) {
  Relaxations winners;
  list_improvements(
      grid_nodes, costs_->data(), [&](QueueEntry entry) { return graph_.fan_from(entry, fan); }, winners);
  for (std::size_t i = 0; i < winners.count; ++i) {
    landmarks_.prefetch(winners.nodes[i]);
  }
  vectorised([&] {
    for (std::size_t i = 0; i < winners.count; ++i) {
      offer(winners.nodes[i], winners.labels[i], queue);
    }
  });
}

std::size_t BoundedLabels::expand(std::span<QueueEntry> entries, BucketQueue& queue) {
  std::size_t live = 0;
  std::size_t on_grid = 0;
  for (const QueueEntry entry : entries) {
    landmarks_.prefetch(entry.node);
    graph_.prefetch_arcs(entry.node);
  }
  vectorised([&] {
    for (const auto [label, node] : entries) {
      const Cost so_far = cost(node);
      if (label != so_far + landmarks_.bound(node, goal_)) {
        continue;
      }
      ++live;
      for (const Arc& arc : graph_.arcs_from(node)) {
        offer(arc.to, so_far + arc.cost, queue);
      }
      if (graph_.is_grid_node(node)) {
        graph_.prefetch(node);
        entries[on_grid++] = {so_far, node};
      }
    }
  });
  for (int fan = 0; fan < GuideGraph::kFans && on_grid > 0; ++fan) {
    relax_fan(entries.first(on_grid), fan, queue);
  }
  return live;
}

}  // namespace overland
