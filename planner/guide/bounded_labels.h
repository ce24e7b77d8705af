#pragma once

#include <vector>

#include "base/buffer_pool.h"
#include "planner/guide/landmarks.h"

namespace overland {

// One A* search's costs on a guide graph. A node waits in the queue under its cost plus the landmarks' bound.
// A Graph for BestFirst.
class BoundedLabels {
 public:
  // The references must outlive this.
  BoundedLabels(const GuideGraph& graph, const Landmarks& landmarks, const Landmarks::Potentials& goal);
  BoundedLabels(const BoundedLabels&) = delete;
  BoundedLabels& operator=(const BoundedLabels&) = delete;
  ~BoundedLabels();

  // From the start. kNever until the node is reached.
  Cost cost(NodeIndex node) const { return (*costs_)[node]; }

  // Queues a node, if this is the least cost so far.
  void offer(NodeIndex node, Cost cost, BucketQueue& queue);
  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue);

  std::uint64_t nodes_created() const { return reached_.size(); }
  std::size_t memory_bytes() const { return graph_.size() * sizeof(Cost); }

 private:
  void relax_fan(std::span<const QueueEntry> grid_nodes, int fan, BucketQueue& queue);

  const GuideGraph& graph_;
  const Landmarks& landmarks_;
  Landmarks::Potentials goal_;
  Pooled<std::vector<Cost>> costs_;  // Left as it was found, so that a search need not clear them all.
  std::vector<NodeIndex> reached_;
};

}  // namespace overland
