#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "planner/guide/prepared.h"
#include "planner/search/budget.h"
#include "planner/search/endpoint.h"

namespace overland {

// An A* search from a start that can go on past the best route to its goal. Labels and the costs of arcs may
// be reduced by a heuristic, but alike, so what an arc wastes is the same whichever graph is searched:
// the label that it comes from, plus its cost, less the label that it leads to.
class SearchTree {
 public:
  // An endpoint's access edge. For a goal, its node's label plus `cost` is the cost of the whole route.
  struct Access {
    const AccessEdge* edge = nullptr;
    NodeIndex node = 0;
    Cost cost = 0;
  };

  // The context and the endpoints must outlive the tree, and so must the control or the prepared guide. On a
  // context with guide_settings() and with unhalved costs, both give the same routes.
  static std::unique_ptr<SearchTree> on_lattice(QueryContext& context, const Endpoint& start,
                                                const Endpoint& goal, const CostScale& scale,
                                                const Control& control);
  static std::unique_ptr<SearchTree> on_guide(const PreparedGuide& guide, const Endpoint& start,
                                              const Endpoint& goal);
  virtual ~SearchTree() = default;

  // The cost of the best route. Empty if that is over `limit`, or the budget runs out.
  std::optional<Cost> find_best(Cost limit, SearchBudget& budget);
  // Settles every node that a route of up to this cost passes. False if the budget runs out.
  bool grow_to(Cost limit, SearchBudget& budget);

  std::span<const Access> entries() const { return entries_; }
  std::span<const Access> exits() const { return exits_; }
  Cost cost_by(const Access& exit) {
    return label(exit.node) < kCostLimit ? label(exit.node) + exit.cost : kNever;
  }

  // An arc into a node. `arc.to` is where it comes from.
  struct WayIn {
    Neighbour arc;
    Cost waste = 0;
  };
  // Replaces `ways` with the arcs into a settled node that waste no more than `most`, in the order that
  // settles ties.
  virtual void ways_into(NodeIndex node, Cost most, std::vector<WayIn>& ways) = 0;

  virtual RoadNode place(NodeIndex node) const = 0;  // A grid node's has no key, and perhaps no height.
  virtual bool is_grid_node(NodeIndex node) const = 0;
  virtual const GraphOptions& options() const = 0;
  virtual std::size_t memory_bytes() const = 0;

 protected:
  virtual Cost label(NodeIndex node) = 0;
  virtual SearchStatus slice(Cost limit, SearchBudget& budget) = 0;

  std::vector<Access> entries_;
  std::vector<Access> exits_;
};

}  // namespace overland
