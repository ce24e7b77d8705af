#pragma once

#include <memory>
#include <optional>
#include <span>

#include "planner/search/lattice.h"

namespace overland {

// What a search from a start keeps a label for: a node; or, where the metric charges for turning, a node
// and the way it was arrived at. Either way the lattice's own labels hold the best at each node. This class
// is a Graph for BestFirst.
class States {
 public:
  // A state, with a cost that is added to its label.
  struct Handle {
    NodeIndex state = 0;
    Cost extra = 0;
  };

  // The last arc on the best way to a state. `arc.to` is the node that it leaves.
  struct Step {
    NodeIndex state = 0;
    Neighbour neighbour;
  };

  explicit States(Lattice& lattice) : lattice_(lattice) {}
  virtual ~States() = default;

  // The lattice must outlive the result.
  static std::unique_ptr<States> over(Lattice& lattice);

  virtual Cost& label(NodeIndex state) = 0;
  virtual std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue) = 0;

  // The state of arriving at a node by a move, from a heading. Either may be zero.
  virtual Handle enter(NodeIndex node, PlanePoint heading, PlanePoint move) = 0;

  // The best state from which to leave a reached node by a move, which may be zero.
  virtual Handle leave(NodeIndex node, PlanePoint move) = 0;

  // Empty at a seed.
  virtual std::optional<Step> step_into(NodeIndex state) = 0;

  virtual std::size_t memory_bytes() const { return lattice_.memory_bytes(); }
  std::uint64_t nodes_created() const { return lattice_.nodes_created(); }
  Lattice& lattice() const { return lattice_; }

 private:
  Lattice& lattice_;
};

// One state for each node, with its number.
class NodeStates final : public States {
 public:
  using States::States;

  Cost& label(NodeIndex state) override { return lattice().label(state); }
  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue) override {
    return lattice().expand(entries, queue);
  }
  Handle enter(NodeIndex node, PlanePoint /*heading*/, PlanePoint /*move*/) override { return {node}; }
  Handle leave(NodeIndex node, PlanePoint /*move*/) override { return {node}; }

  std::optional<Step> step_into(NodeIndex state) override {
    const std::optional<Neighbour> neighbour = lattice().best_arc_into(state);
    return neighbour ? std::optional(Step{neighbour->to, *neighbour}) : std::nullopt;
  }
};

}  // namespace overland
