#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/control.h"
#include "base/huge_pages.h"
#include "planner/graph/lanes.h"
#include "planner/graph/tile_pricer.h"
#include "planner/search/endpoint.h"
#include "planner/search/relax.h"

namespace overland {

// A whole guide graph, priced and numbered once. It has the arcs and costs that a Lattice would give, so a
// search finds the same route on either. Immutable and thread-safe.
//
// Grid nodes are numbered first, row by row, and then road nodes.
class GuideGraph {
 public:
  static constexpr int kFans = 2;
  static constexpr int kDirections = kFans * kFan;

  // The context has guide_settings(), and is not used afterwards. Throws Interrupted or Failure.
  GuideGraph(QueryContext& context, const Control& control);

  const GraphOptions& options() const { return options_; }
  std::size_t size() const { return edges_.size() + road_nodes_.size(); }
  bool is_grid_node(NodeIndex node) const { return node < edges_.size(); }
  bool is_lane(NodeIndex node) const {
    return !is_grid_node(node) && is_lane_node(road_nodes_[node - edges_.size()]);
  }
  std::optional<NodeIndex> node_of(const AccessEdge& edge) const;  // Empty outside the search area.
  RoadNode place(NodeIndex node) const;                            // A grid node's has no key and no height.

  // The passable arcs out of a node, other than its grid edges.
  std::span<const Arc> arcs_from(NodeIndex node) const { return out_.of(node); }
  GridNeighbours fan_from(QueueEntry grid_node, int fan) const {
    return {grid_node, edges_[grid_node.node].costs[fan], offsets_[fan], false};
  }
  void prefetch(NodeIndex grid_node) const { __builtin_prefetch(&edges_[grid_node]); }
  void prefetch_arcs(NodeIndex node) const { __builtin_prefetch(&out_.first[node]); }

  // Calls `visit(neighbour, cost)` for each passable arc out of a node.
  template <class Visit>
  void for_each_arc_from(NodeIndex node, const Visit& visit) const {
    for (const Arc& arc : out_.of(node)) {
      visit(arc.to, arc.cost);
    }
    for (int direction = 0; direction < kDirections && is_grid_node(node); ++direction) {
      if (const Cost cost = cost_from(node, direction); cost != kNever) {
        visit(neighbour(node, direction), cost);
      }
    }
  }

  // Calls `visit(arc)` for each passable arc into a node that some arc reaches or leaves. `to` is the
  // neighbour that it comes from. The order is that in which Lattice::best_arc_into settles ties.
  template <class Visit>
  void for_each_arc_into(NodeIndex node, const Visit& visit) const {
    for (const Arc& arc : in_.of(node)) {
      visit(Neighbour{
          .to = arc.to, .cost = arc.cost, .road = along_[arc.along].road, .grade = along_[arc.along].grade});
    }
    for (int rank = 0; rank < kDirections && is_grid_node(node); ++rank) {
      const NodeIndex from = neighbour(node, direction_ranked(rank));
      if (const Cost cost = cost_from(from, reverse_of(direction_ranked(rank))); cost != kNever) {
        visit(Neighbour{.to = from, .cost = cost});
      }
    }
  }

  std::size_t memory_bytes() const;

 private:
  struct alignas(64) Edges {
    std::array<std::array<Cost, kFan>, kFans> costs;
  };
  struct ArcLists {
    std::vector<std::uint32_t> first;  // By node, and one more.
    std::vector<Arc> arcs;

    std::span<const Arc> of(NodeIndex node) const {
      return std::span(arcs).subspan(first[node], first[node + 1] - first[node]);
    }
  };
  using Listed = std::vector<std::pair<NodeIndex, Arc>>;

  NodeIndex number_of(GridIndex node) const {
    return static_cast<NodeIndex>((node.y - first_.y) * columns_ + node.x - first_.x);
  }
  NodeIndex neighbour(NodeIndex node, int direction) const {
    return node + offsets_[direction / kFan][direction % kFan];
  }
  Cost cost_from(NodeIndex node, int direction) const {
    return edges_[node].costs[direction / kFan][direction % kFan];
  }
  void add_edges(TileIndex tile, TilePricer& pricer);
  void add_arcs(TileIndex tile, const TileArcs& arcs, Listed& listed);
  void sort_arcs(const Listed& listed);

  Grid grid_;
  SearchArea area_;
  GraphOptions options_;
  GridIndex first_;  // The south-western node.
  int columns_ = 0;
  std::array<std::array<NodeIndex, kFan>, kFans> offsets_{};
  std::vector<Edges, HugePageAllocator<Edges>> edges_;
  std::vector<RoadNode> road_nodes_;
  std::unordered_map<std::uint64_t, NodeIndex> node_of_key_;
  std::vector<TileArcs::Along> along_{{}};
  ArcLists out_;
  ArcLists in_;
};

}  // namespace overland
