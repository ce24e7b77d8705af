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
#include "planner/graph/arc_pricer.h"
#include "planner/graph/lattice_rules.h"
#include "planner/search/bucket_queue.h"
#include "planner/search/edge_store.h"
#include "planner/search/saved_labels.h"

namespace overland {

struct Neighbour {
  NodeIndex to = 0;
  Cost cost = kNever;             // Reduced: see LatticeRules.
  const Feature* road = nullptr;  // Null off road.
  float grade = 0;                // Of the line, in the direction of travel.
  std::int8_t direction = -1;     // Of a grid edge.
};

// The graph that plans are made on: grid nodes and the posts of preferred lines, with a key for each.
// It has no bounds. A tile is made when one of its nodes is first expanded, as a pure function of the ground
// and the rules. Node numbers depend on the order of that, and nothing else does.
class Lattice {
 public:
  // The ground and the control must outlive this.
  Lattice(QueryContext& context, const LatticeRules& rules, const Control& control);
  Lattice(const Lattice&) = delete;
  Lattice& operator=(const Lattice&) = delete;
  ~Lattice();

  QueryContext& context() const { return context_; }
  const LatticeRules& rules() const { return rules_; }

  NodeIndex node(GridIndex index);
  NodeIndex node(const RoadNode& road_node);
  std::size_t node_limit() const { return labels_->size(); }  // Above every node's number.

  RoadNode road_node(NodeIndex node) const;  // A grid node's has no key.
  PlanePoint position(NodeIndex node) const;
  std::optional<GridIndex> grid_index(NodeIndex node) const;  // Empty for a post.

  // Each node will begin with its key from these, which must outlive this. Call it before any node is made.
  void inherit(const SavedLabels& labels) { inherited_ = &labels; }
  SavedLabels save_labels() const;

  // Builds a tile, and lists its grid nodes and those of its posts that inherited a key.
  std::vector<NodeIndex> nodes_of(TileIndex tile);

  // From now on more edge costs are kept, since routes will be read from all over the lattice.
  void expect_tracing() { expects_tracing_ = true; }

  // kNever until the node is reached. The reference lasts until the next node is made.
  Cost& label(NodeIndex node) { return (*labels_)[node]; }

  // See BestFirst.
  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue);

  // Replaces `arcs` with those out of a node, blocked ones too, in an order that depends on the node alone.
  void arcs_from(NodeIndex node, std::vector<Neighbour>& neighbours);

  // The same, but their costs mean nothing, so no edge is priced again.
  void neighbours_of(NodeIndex node, std::vector<Neighbour>& neighbours);

  // The arc by which a settled node was best reached, with `to` the neighbour that it leaves. Ties go to the
  // first in arcs_from's order. Empty if no arc explains the node's key, as at a seed.
  std::optional<Neighbour> best_arc_into(NodeIndex node);

  // Calls `visit(inside, outside)` for each arc from a reached node of a built tile to one that was never
  // reached.
  void for_each_rim_arc(const std::function<void(NodeIndex, const Neighbour&)>& visit);

  std::uint64_t nodes_created() const { return tiles_built_ * kTileNodes + road_nodes_.size(); }
  std::size_t memory_bytes() const;

 private:
  // Nodes are numbered in pages. A page is a tile's grid nodes, or posts in the order that they were met.
  // This is the part of one that expanding reads.
  struct Page {
    TileEdges* edges = nullptr;      // Null for posts, and until the tile is priced.
    const TileArcs* arcs = nullptr;  // Null if no line comes near the tile.
    // What to add to a node's number for each neighbour's, for the tile's inside, sides and corners.
    std::array<std::array<NodeIndex, kDirections>, 9> offsets;

    const std::array<NodeIndex, kDirections>& offsets_at(int place) const {
      return offsets[kOffsetSet[place]];
    }
  };

  // The rest of a page.
  struct Contents {
    TileIndex index;
    std::optional<std::size_t> first_road_node;  // Set for a page of posts.
    bool built = false;
    std::unique_ptr<const TileArcs> arcs;
  };

  struct RoadNodeEntry {
    RoadNode road_node;
    const TileArcs* tile = nullptr;  // That it stands in, once that is built.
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
  static GridIndex place_in_tile(NodeIndex node) {
    return {place_in_page(node) % kTileSide, place_in_page(node) / kTileSide};
  }

  std::uint32_t add_page(Contents contents);
  std::uint32_t page_of(TileIndex tile);
  const TileLabels* inherited(TileIndex tile) const;
  const RoadNodeEntry* road_node_node(NodeIndex node) const;
  bool is_built(NodeIndex node) const;
  void price(std::uint32_t page);
  void give_up_old_edges();
  void build(std::uint32_t page);
  void prepare(NodeIndex node);
  void add_grid_arcs(NodeIndex node, std::vector<Neighbour>& neighbours) const;
  void build_arcs(std::uint32_t page);

  std::span<const Arc> arcs_from(NodeIndex node) const;  // None until its tile is built.
  Neighbour arc_of(NodeIndex from, const Arc& arc) const;
  std::span<QueueEntry> prepare_and_relax_arcs(std::span<QueueEntry> entries, BucketQueue& queue);
  void relax_edges(std::span<const QueueEntry> entries, BucketQueue& queue);

  QueryContext& context_;
  const LatticeRules rules_;
  const Control& control_;
  TileNodes tile_nodes_;
  TileEdgePricer pricer_;
  TileRoads tile_road_nodes_;
  ArcPricer::Numbers numbers_;
  ArcPricer arc_pricer_;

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
  std::size_t arc_bytes_ = 0;

  std::vector<Neighbour> neighbours_;
  const SavedLabels* inherited_ = nullptr;
  bool expects_tracing_ = false;
};

}  // namespace overland
