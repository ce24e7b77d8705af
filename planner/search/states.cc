#include "planner/search/states.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace overland {
namespace {

class ArrivalStates final : public States {
 public:
  explicit ArrivalStates(Lattice& lattice) : States(lattice) {
    for (int from = 0; from < kFan; ++from) {
      for (int to = 0; to < kFan; ++to) {
        grid_turns_[from][to] = turn_cost(step_of(from), step_of(to));
      }
    }
  }

  Cost& label(NodeIndex state) override { return states_[state].label; }

  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue) override {
    std::size_t live = 0;
    for (const QueueEntry entry : entries) {
      if (entry.label == label(entry.node)) {
        expand(entry.node, queue);
        ++live;
      }
    }
    return live;
  }

  Handle enter(NodeIndex node, PlanePoint heading, PlanePoint move) override {
    return {find(node, -1, is_zero(move) ? heading : move), turn_cost(heading, move)};
  }

  Handle leave(NodeIndex node, PlanePoint move) override {
    Handle best{.extra = kNever};
    std::uint64_t best_label = kNever;
    for (NodeIndex state = node < newest_at_.size() ? newest_at_[node] : kNone; state != kNone;
         state = states_[state].older) {
      const Cost turn = turn_cost(heading_of(states_[state]), move);
      if (std::uint64_t{label(state)} + turn < best_label) {
        best_label = label(state) + turn;
        best = {state, turn};
      }
    }
    return best;
  }

  std::optional<Step> step_into(NodeIndex state) override {
    const State& here = states_[state];
    if (here.parent == kNone) {
      return std::nullopt;
    }
    const NodeIndex from = states_[here.parent].node;
    Neighbour neighbour = *std::ranges::min_element(arcs_from(from), {}, [&](const Neighbour& out) {
      return out.to == here.node && out.cost != kNever ? label(here.parent) + out.cost : kNever;
    });
    neighbour.to = from;
    return Step{here.parent, neighbour};
  }

  std::size_t memory_bytes() const override {
    return States::memory_bytes() + states_.capacity() * sizeof(State) +
           newest_at_.capacity() * sizeof(NodeIndex);
  }

 private:
  static constexpr NodeIndex kNone = std::numeric_limits<NodeIndex>::max();

  struct State {
    Cost label = kNever;
    NodeIndex node = 0;
    NodeIndex parent = kNone;
    NodeIndex older = kNone;  // The next state of the same node.
    int direction = -1;       // Of the grid edge arrived by, if by one.
    float heading_x = 0;
    float heading_y = 0;
  };

  static PlanePoint step_of(int direction) { return {1.0 * kSteps[direction].x, 1.0 * kSteps[direction].y}; }
  static PlanePoint heading_of(const State& state) { return {state.heading_x, state.heading_y}; }
  static bool is_zero(PlanePoint move) { return dot(move, move) < kTouchM * kTouchM; }

  Cost turn_cost(PlanePoint heading, PlanePoint move) const {
    if (is_zero(heading) || is_zero(move)) {
      return 0;
    }
    const float cost = lattice().context().steps.turn_cost(turn_between(heading, move));
    return cost == 0 ? 0 : lattice().options().scale.of_step(cost);
  }

  NodeIndex find(NodeIndex node, int direction, PlanePoint heading) {
    if (node >= newest_at_.size()) {
      newest_at_.resize(lattice().node_limit(), kNone);
    }
    const State wanted{.node = node,
                       .older = newest_at_[node],
                       .direction = direction,
                       .heading_x = static_cast<float>(heading.x),
                       .heading_y = static_cast<float>(heading.y)};
    for (NodeIndex state = newest_at_[node]; state != kNone; state = states_[state].older) {
      if (states_[state].direction == direction && heading_of(states_[state]) == heading_of(wanted)) {
        return state;
      }
    }
    states_.push_back(wanted);
    return newest_at_[node] = static_cast<NodeIndex>(states_.size() - 1);
  }

  const std::vector<Neighbour>& arcs_from(NodeIndex node) {
    lattice().arcs_from(node, neighbours_);
    return neighbours_;
  }

  void expand(NodeIndex state, BucketQueue& queue) {
    const State here = states_[state];
    lattice().label(here.node) = std::min(lattice().label(here.node), here.label);
    for (const Neighbour& neighbour : arcs_from(here.node)) {
      const PlanePoint move = neighbour.direction >= 0
                                  ? step_of(neighbour.direction)
                                  : lattice().position(neighbour.to) - lattice().position(here.node);
      const Cost turn = neighbour.direction >= 0 && here.direction >= 0
                            ? grid_turns_[here.direction][neighbour.direction]
                            : turn_cost(heading_of(here), move);
      if (neighbour.cost == kNever || turn == kNever) {
        continue;
      }
      const Cost offer = std::min(here.label + neighbour.cost + turn, kNever - 1);
      const NodeIndex next = find(neighbour.to, neighbour.direction, is_zero(move) ? heading_of(here) : move);
      if (offer < label(next)) {
        label(next) = offer;
        states_[next].parent = state;
        queue.push({offer, next});
      }
    }
  }

  std::vector<State> states_;
  std::vector<NodeIndex> newest_at_;  // By node.
  std::array<std::array<Cost, kFan>, kFan> grid_turns_{};
  std::vector<Neighbour> neighbours_;
};

}  // namespace

std::unique_ptr<States> States::over(Lattice& lattice) {
  if (lattice.context().steps.charges_turns()) {
    return std::make_unique<ArrivalStates>(lattice);
  }
  return std::make_unique<NodeStates>(lattice);
}

}  // namespace overland
