#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/dijkstra/bucket_queue.h"
#include "planner/search/edge_store.h"
#include "planner/search/reduced_costs.h"
#include "planner/search/saved_labels.h"

namespace overland {

struct Neighbour {
  NodeIndex to = 0;
  Cost cost = kNever;             // Reduced by the heuristic.
  const Feature* road = nullptr;  // Null off road.
  float grade = 0;                // Of the road, in the direction of travel.
  std::int8_t direction = -1;     // Of a grid edge.
};

// One search's view of the graph: a number and a label for each node that it has met, and its own copy of
// each priced tile, reduced by its heuristic. It has no bounds: a tile is priced when one of its nodes is
// first expanded. Node numbers depend on the order of that, and nothing else does.
class Lattice {
 public:
  // The context and the control must outlive this.
  Lattice(QueryContext& context, const GraphOptions& options, const Control& control,
          Heuristic heuristic = {});
  Lattice(const Lattice&) = delete;
  Lattice& operator=(const Lattice&) = delete;
  ~Lattice();

  QueryContext& context() const { return context_; }
  const GraphOptions& options() const { return options_; }
  const Heuristic& heuristic() const { return heuristic_; }

  NodeIndex node(GridIndex index);
  NodeIndex node(const RoadNode& road_node);
  std::size_t node_limit() const { return labels_->size(); }  // Above every node's number.

  RoadNode road_node(NodeIndex node) const;  // For a grid node, the result has no key.
  PlanePoint position(NodeIndex node) const;
  std::optional<GridIndex> grid_index(NodeIndex node) const;  // Empty for a road node.

  // Each node will begin with its label from these, which must outlive this. Call it before any node is made.
  void inherit(const SavedLabels& labels) { inherited_ = &labels; }
  SavedLabels save_labels() const;

  // Builds a tile, and lists its grid nodes and those of its road nodes that inherited a label.
  std::vector<NodeIndex> nodes_of(TileIndex tile);

  // From now on more edge costs are kept, since routes will be read from all over the lattice.
  void expect_tracing() { expects_tracing_ = true; }

  // kNever until the node is reached. The reference lasts until the next node is made.
  Cost& label(NodeIndex node) { return (*labels_)[node]; }

  // See BestFirst.
  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue);

  // Replaces `neighbours` with the arcs out of a node, blocked ones too. Their order depends
  // on the node alone.
  void arcs_from(NodeIndex node, std::vector<Neighbour>& neighbours);

  // The same, but their costs mean nothing, so no edge is priced again.
  void neighbours_of(NodeIndex node, std::vector<Neighbour>& neighbours);

  // Replaces `arcs` with the passable arcs into a settled node, at least those from expanded nodes. Each has
  // as `to` the neighbour that it leaves. They are in arcs_from's order.
  void arcs_into(NodeIndex node, std::vector<Neighbour>& arcs);

  // The arc by which a settled node was best reached, with `to` the neighbour that it leaves. Ties go to the
  // first in arcs_from's order. Empty if no arc explains the node's label, as at a seed.
  std::optional<Neighbour> best_arc_into(NodeIndex node);

  // Calls `visit(inside, outside)` for each arc from a reached node of a built tile to an unreached node,
  // long edges apart.
  void for_each_rim_arc(const std::function<void(NodeIndex, const Neighbour&)>& visit);

  std::uint64_t nodes_created() const { return tiles_built_ * kTileNodes + road_nodes_.size(); }
  std::size_t memory_bytes() const;

 private:
  // The first node numbers of a tile and the eight round it, row by row.
  using NineTiles = std::array<NodeIndex, 9>;

  // The number of a node in or beside a tile.
  static NodeIndex number_of(GridIndex local, const NineTiles& tiles) {
    const TileIndex beside = TileIndex::of(local);
    const GridIndex there = beside.local(local);
    return tiles[3 * beside.y + beside.x + 4] + static_cast<NodeIndex>(there.y * kTileSide + there.x);
  }

  // Nodes are numbered in pages. A page is a tile's grid nodes, or road nodes in the order that they were
  // met. This is the part of one that expanding reads.
  struct Page {
    std::array<ReducedEdges*, kMostDirections / kFan>
        edges{};                     // By fan. Null for road nodes, and until the tile is priced.
    const TileArcs* arcs = nullptr;  // Null if no road comes near the tile.
    // What to add to a node's number for each neighbour's in the first fan, for the tile's inside, sides and
    // corners.
    std::array<std::array<NodeIndex, kFan>, 9> offsets;

    NineTiles tiles;

    bool is_priced() const { return edges.front() != nullptr; }
    Cost cost(int place, int direction) const {
      return edges[direction / kFan]->of_node[place][direction % kFan];
    }
    NodeIndex neighbour(int place, int direction) const {
      return number_of({place % kTileSide + kSteps[direction].x, place / kTileSide + kSteps[direction].y},
                       tiles);
    }
    const std::array<NodeIndex, kFan>& offsets_at(int place) const { return offsets[kOffsetSet[place]]; }
  };

  // The rest of a page.
  struct Contents {
    TileIndex index;
    std::optional<std::size_t> first_road_node;  // Set for a page of road nodes.
    bool built = false;
    bool was_priced = false;
    std::unique_ptr<const TileArcs> arcs;
    std::unique_ptr<const TileArcs> lane_arcs;  // Set if its lane nodes were built before the rest.
  };

  struct RoadNodeEntry {
    RoadNode road_node;
    const TileArcs* tile = nullptr;  // The arcs of the tile that it stands in, once that is built.
    std::span<const Arc> arcs;
  };

  // Which of a page's nine sets of offsets each node uses. A table, because a branch here would mispredict.
  static constexpr int kInside = 4;
  static constexpr auto kOffsetSet = [] {
    const auto third = [](int i) { return static_cast<int>(i > 0) + static_cast<int>(i == kTileSide - 1); };
    std::array<std::uint8_t, kTileNodes> sets{};
    for (int i = 0; i < kTileNodes; ++i) {
      sets[i] = static_cast<std::uint8_t>(3 * third(i / kTileSide) + third(i % kTileSide));
    }
    return sets;
  }();

  static std::uint32_t page_number(NodeIndex node) { return node / kTileNodes; }
  static int place_in_page(NodeIndex node) { return static_cast<int>(node % kTileNodes); }
  static int padded_place(int place) { return padded_index(place % kTileSide, place / kTileSide); }
  static GridIndex place_in_tile(NodeIndex node) {
    return {place_in_page(node) % kTileSide, place_in_page(node) / kTileSide};
  }

  std::uint32_t add_page(Contents contents);
  std::uint32_t page_of(TileIndex tile);
  const TileLabels* inherited(TileIndex tile) const;
  const RoadNodeEntry* road_node_entry(NodeIndex node) const;
  bool is_built(NodeIndex node) const;
  void price(std::uint32_t page, bool with_edges);
  void give_up_old_edges();
  void build(std::uint32_t page, const Padded<Cost>& estimates);
  void prepare(NodeIndex node);
  void add_grid_arcs(NodeIndex node, std::vector<Neighbour>& neighbours) const;
  std::unique_ptr<const TileArcs> adopt_arcs(TileIndex tile, ArcSources sources, TileArcs arcs,
                                             const Padded<Cost>& estimates, const NineTiles& tiles);
  void build_for(const RoadNode& road_node);

  template <class Test, class Visit>
  void for_each_arc_into(NodeIndex node, const Test& may_lead_in, const Visit& visit);
  std::span<const Arc> arcs_from(NodeIndex node) const;  // None until its tile is built.
  Neighbour arc_of(NodeIndex from, const Arc& arc) const;
  std::span<QueueEntry> prepare_and_relax_arcs(std::span<QueueEntry> entries, BucketQueue& queue);
  void relax_edges(std::span<const QueueEntry> entries, BucketQueue& queue);
  void relax_long_edges(std::span<const QueueEntry> entries, int fan, BucketQueue& queue);
  int fans() const { return options_.directions / kFan; }

  QueryContext& context_;
  const GraphOptions options_;
  const Control& control_;
  const Heuristic heuristic_;
  TilePricer graph_;

  using LabelArray = std::vector<Cost, HugePageAllocator<Cost>>;
  Pooled<LabelArray, 4> labels_;
  std::vector<Page> pages_;
  std::vector<Contents> contents_;  // By page.
  std::pmr::monotonic_buffer_resource map_memory_;
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> page_of_tile_{&map_memory_};
  std::vector<RoadNodeEntry> road_nodes_;
  std::pmr::unordered_map<std::uint64_t, NodeIndex> node_of_road_node_{&map_memory_};
  std::uint32_t road_node_page_ = 0;
  EdgeStore edge_store_;
  std::deque<std::uint32_t> priced_;  // The pages that have edges, oldest first.
  std::uint64_t tiles_built_ = 0;
  // How often the search has come back to a tile whose edges were given up. It keeps that many more, because
  // a frontier that follows roads is spread over most of its tiles.
  std::size_t tiles_missed_ = 0;
  std::int64_t lanes_only_balance_ =
      0;  // Tiles that have needed only their lane arcs, less those that went on to need all.
  std::size_t arc_bytes_ = 0;

  std::vector<Neighbour> neighbours_;
  const SavedLabels* inherited_ = nullptr;
  bool expects_tracing_ = false;
};

}  // namespace overland
