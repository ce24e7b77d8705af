#include "planner/search/lattice.h"

#include <algorithm>
#include <numeric>

#include "planner/graph/lanes.h"

namespace overland {

namespace {

// Edge costs are most of a lattice's memory, and a search needs them only along its frontier. So the oldest
// are given up beyond this many tiles, or this share of all, and priced again if the search comes back.
constexpr std::size_t kPricedTilesKept = 384;
constexpr std::size_t kPricedShareKept = 3;

constexpr std::size_t kLargestPooledLabels = std::size_t{1} << 22;

}  // namespace

Lattice::Lattice(QueryContext& context, const GraphOptions& options, const Control& control,
                 Heuristic heuristic)
    : context_(context),
      options_(options),
      control_(control),
      heuristic_(std::move(heuristic)),
      graph_(context, options_, control) {
  labels_->clear();
  pages_.reserve(16);
  contents_.reserve(16);
}

Lattice::~Lattice() {
  if (labels_->capacity() > kLargestPooledLabels) {
    *labels_ = LabelArray();
  }
}

std::uint32_t Lattice::add_page(Contents contents) {
  labels_->resize(labels_->size() + kTileNodes, kNever);
  pages_.emplace_back();
  contents_.push_back(std::move(contents));
  return static_cast<std::uint32_t>(pages_.size() - 1);
}

std::uint32_t Lattice::page_of(TileIndex tile) {
  const auto [found, is_new] = page_of_tile_.try_emplace(tile.key());
  if (is_new) {
    found->second = add_page({.index = tile});
    if (const TileLabels* older = inherited(tile)) {
      std::ranges::copy(older->of_node, labels_->end() - kTileNodes);
    }
  }
  return found->second;
}

NodeIndex Lattice::node(GridIndex index) {
  const TileIndex tile = TileIndex::of(index);
  const GridIndex local = tile.local(index);
  return page_of(tile) * kTileNodes + static_cast<NodeIndex>(local.y * kTileSide + local.x);
}

NodeIndex Lattice::node(const RoadNode& road_node) {
  const auto [found, is_new] = node_of_road_node_.try_emplace(road_node.key);
  if (is_new) {
    if (road_nodes_.size() % kTileNodes == 0) {
      road_node_page_ = add_page({.first_road_node = road_nodes_.size()});
    }
    found->second = road_node_page_ * kTileNodes + static_cast<NodeIndex>(road_nodes_.size() % kTileNodes);
    road_nodes_.push_back({.road_node = road_node});
    if (const TileLabels* older = inherited(TileIndex::of(context_.grid.cell(road_node.at)))) {
      label(found->second) = older->of_road_node(road_node.key);
    }
  }
  return found->second;
}

const Lattice::RoadNodeEntry* Lattice::road_node_entry(NodeIndex node) const {
  const auto& first_road_node = contents_[page_number(node)].first_road_node;
  return first_road_node ? &road_nodes_[*first_road_node + place_in_page(node)] : nullptr;
}

PlanePoint Lattice::position(NodeIndex node) const {
  if (const RoadNodeEntry* entry = road_node_entry(node)) {
    return entry->road_node.at;
  }
  return context_.grid.point(
      contents_[page_number(node)].index.node(place_in_tile(node).x, place_in_tile(node).y));
}

std::optional<GridIndex> Lattice::grid_index(NodeIndex node) const {
  const Contents& tile = contents_[page_number(node)];
  return tile.first_road_node ? std::nullopt
                              : std::optional(tile.index.node(place_in_tile(node).x, place_in_tile(node).y));
}

RoadNode Lattice::road_node(NodeIndex node) const {
  if (const RoadNodeEntry* entry = road_node_entry(node)) {
    return entry->road_node;
  }
  const PlanePoint at = position(node);
  return {.at = at, .height_m = static_cast<float>(context_.elevation.height_m(at))};
}

void Lattice::give_up_old_edges() {
  const std::size_t share = (expects_tracing_ ? 2 : 1) * tiles_built_ / kPricedShareKept;
  while (priced_.size() > std::max(kPricedTilesKept, share) + tiles_missed_) {
    for (int fan = 0; fan < fans(); ++fan) {
      edge_store_.give_back(*std::exchange(pages_[priced_.front()].edges[fan], nullptr));
    }
    priced_.pop_front();
  }
}

void Lattice::price(std::uint32_t page, bool with_edges) {
  const TileIndex tile = contents_[page].index;
  graph_.move_to(tile);
  Padded<Cost> estimates;
  estimate_nodes(heuristic_, context_.grid, tile, graph_.heights_m(), estimates);
  if (!contents_[page].built) {
    build(page, estimates);
  }
  if (with_edges) {
    for (int fan = 0; fan < fans(); ++fan) {
      ReducedEdges& edges = edge_store_.take();
      reduce_edges(graph_.price_edges(fan), fan, graph_.runs(), estimates, edges);
      pages_[page].edges[fan] = &edges;
    }
    contents_[page].was_priced = true;
    priced_.push_back(page);
  }
}

// Links a page to its neighbours and takes in its arcs, when the graph has just moved to its tile.
void Lattice::build(std::uint32_t page, const Padded<Cost>& estimates) {
  const TileIndex tile = contents_[page].index;
  NineTiles tiles;
  for (int i = 0; i < 9; ++i) {
    tiles[i] = page_of({tile.x + i % 3 - 1, tile.y + i / 3 - 1}) * kTileNodes;
  }
  pages_[page].tiles = tiles;
  constexpr std::array kExample{0, 1, kTileSide - 1};
  for (int set = 0; set < 9; ++set) {
    const GridIndex from{kExample[set % 3], kExample[set / 3]};
    for (int direction = 0; direction < kFan; ++direction) {
      const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
      pages_[page].offsets[set][direction] = number_of(to, tiles) - number_of(from, tiles);
    }
  }
  if (std::optional<TileArcs> arcs = graph_.price_arcs(memory_bytes())) {
    auto adopted = adopt_arcs(tile, ArcSources::kAllNodes, std::move(*arcs), estimates, tiles);
    contents_[page].arcs = std::move(adopted);
    pages_[page].arcs = contents_[page].arcs.get();
  }
  lanes_only_balance_ -= contents_[page].lane_arcs ? 2 : 0;
  contents_[page].built = true;
  ++tiles_built_;
}

std::unique_ptr<const TileArcs> Lattice::adopt_arcs(TileIndex tile, ArcSources sources, TileArcs arcs,
                                                    const Padded<Cost>& estimates, const NineTiles& tiles) {
  const std::vector<RoadNode> road_nodes = std::move(arcs.road_nodes);
  std::vector<NodeIndex> numbers(kPaddedNodes + road_nodes.size());
  for (int y = -1; y <= kTileSide; ++y) {
    NodeIndex* const row = &numbers[padded_index(0, y)];
    row[-1] = number_of({-1, y}, tiles);
    std::iota(row, row + kTileSide, number_of({0, y}, tiles));
    row[kTileSide] = number_of({kTileSide, y}, tiles);
  }
  std::ranges::transform(road_nodes, numbers.begin() + kPaddedNodes,
                         [&](const RoadNode& each) { return node(each); });
  std::vector<Cost> all_estimates = heuristic_.at(road_nodes);
  all_estimates.insert(all_estimates.begin(), estimates.begin(), estimates.end());
  reduce_arcs(arcs, all_estimates, numbers);

  auto adopted = std::make_unique<const TileArcs>(std::move(arcs));
  arc_bytes_ += adopted->memory_bytes();
  for (std::uint32_t i = 0; i < road_nodes.size(); ++i) {
    const NodeIndex number = numbers[kPaddedNodes + i];
    RoadNodeEntry& entry =
        road_nodes_[*contents_[page_number(number)].first_road_node + place_in_page(number)];
    if (entry.tile == nullptr && TileIndex::of(context_.grid.cell(road_nodes[i].at)) == tile &&
        (sources == ArcSources::kAllNodes || is_lane_node(road_nodes[i]))) {
      entry = {road_nodes[i], adopted.get(), adopted->from(kPaddedNodes + i)};
    }
  }
  return adopted;
}

// A mover that pays to leave a road stays on it through most tiles, and needs only their lane arcs. If that
// proves wrong too often, tiles are built whole at once. Neither way changes an arc.
void Lattice::build_for(const RoadNode& road_node) {
  constexpr std::int64_t kPatience = 3;
  const TileIndex tile = TileIndex::of(context_.grid.cell(road_node.at));
  const std::uint32_t page = page_of(tile);
  if (contents_[page].built) {
    return;
  }
  const bool keeps_to_roads = context_.permissions.keeps_to_roads();
  if (keeps_to_roads && is_lane_node(road_node) && !contents_[page].lane_arcs &&
      lanes_only_balance_ > -kPatience) {
    auto arcs =
        adopt_arcs(tile, ArcSources::kLaneNodes, graph_.price_lane_arcs(tile, memory_bytes()), {}, {});
    contents_[page].lane_arcs = std::move(arcs);
    ++lanes_only_balance_;
  } else {
    price(page, !keeps_to_roads);
  }
}

std::span<const Arc> Lattice::arcs_from(NodeIndex node) const {
  if (const RoadNodeEntry* entry = road_node_entry(node)) {
    return entry->arcs;
  }
  const TileArcs* arcs = pages_[page_number(node)].arcs;
  return arcs != nullptr ? arcs->from(padded_place(place_in_page(node))) : std::span<const Arc>();
}

// Builds a road node's tile, or prices a grid node's.
void Lattice::prepare(NodeIndex node) {
  if (const RoadNodeEntry* entry = road_node_entry(node)) {
    if (entry->tile == nullptr) {
      build_for(RoadNode(entry->road_node));  // A copy, since building adds entries.
    }
  } else if (!pages_[page_number(node)].is_priced()) {
    price(page_number(node), true);
  }
}

bool Lattice::is_built(NodeIndex node) const {
  const RoadNodeEntry* entry = road_node_entry(node);
  return entry != nullptr ? entry->tile != nullptr : contents_[page_number(node)].built;
}

std::size_t Lattice::memory_bytes() const {
  constexpr std::size_t kMapEntryBytes = 40;
  return labels_->size() * sizeof(Cost) + pages_.size() * (sizeof(Page) + sizeof(Contents) + kMapEntryBytes) +
         road_nodes_.size() * (sizeof(RoadNodeEntry) + kMapEntryBytes) + edge_store_.memory_bytes() +
         arc_bytes_ + context_.costmap.memory_bytes();
}

}  // namespace overland
