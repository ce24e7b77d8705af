#include "planner/search/lattice.h"

#include <algorithm>

namespace overland {

namespace {

// Edge costs are most of a lattice's memory, and a search needs them only along its frontier. So the oldest
// are given up beyond this many tiles, or this share of all, and priced again if the search comes back.
constexpr std::size_t kPricedTilesKept = 384;
constexpr std::size_t kPricedShareKept = 3;

constexpr std::size_t kLargestPooledLabels = std::size_t{1} << 22;

}  // namespace

Lattice::Lattice(QueryContext& context, const LatticeRules& rules, const Control& control)
    : context_(context),
      rules_(rules),
      control_(control),
      tile_nodes_(context, rules_),
      pricer_(context, rules_, tile_nodes_),
      tile_road_nodes_(context, rules_.corridor, control),
      arc_pricer_(context, rules_, tile_nodes_, tile_road_nodes_, control) {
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

const Lattice::RoadNodeEntry* Lattice::road_node_node(NodeIndex node) const {
  const auto& first_road_node = contents_[page_number(node)].first_road_node;
  return first_road_node ? &road_nodes_[*first_road_node + place_in_page(node)] : nullptr;
}

PlanePoint Lattice::position(NodeIndex node) const {
  if (const RoadNodeEntry* on_road_node = road_node_node(node)) {
    return on_road_node->road_node.at;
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
  if (const RoadNodeEntry* on_road_node = road_node_node(node)) {
    return on_road_node->road_node;
  }
  const PlanePoint at = position(node);
  return {.at = at, .height_m = static_cast<float>(context_.elevation.height_m(at))};
}

void Lattice::give_up_old_edges() {
  const std::size_t share = (expects_tracing_ ? 2 : 1) * tiles_built_ / kPricedShareKept;
  while (priced_.size() > std::max(kPricedTilesKept, share)) {
    edge_store_.give_back(*std::exchange(pages_[priced_.front()].edges, nullptr));
    priced_.pop_front();
  }
}

void Lattice::price(std::uint32_t page) {
  TileEdges& edges = edge_store_.take();
  tile_nodes_.move_to(contents_[page].index);
  pricer_.price(edges, control_);
  if (!contents_[page].built) {
    build(page);
  }
  pages_[page].edges = &edges;
  priced_.push_back(page);
}

// Just after the tile is first surveyed.
void Lattice::build(std::uint32_t page) {
  const TileIndex tile = contents_[page].index;
  std::array<NodeIndex, 9>& first_of_tile = numbers_.first_of_tile;
  for (int i = 0; i < 9; ++i) {
    first_of_tile[i] = page_of({tile.x + i % 3 - 1, tile.y + i / 3 - 1}) * kTileNodes;
  }
  constexpr std::array kExample{0, 1, kTileSide - 1};
  for (int set = 0; set < 9; ++set) {
    const GridIndex from{kExample[set % 3], kExample[set / 3]};
    for (int direction = 0; direction < kDirections; ++direction) {
      const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
      pages_[page].offsets[set][direction] = number_of(to, first_of_tile) - number_of(from, first_of_tile);
    }
  }
  tile_road_nodes_.move_to(tile, memory_bytes());
  if (!tile_road_nodes_.road_nodes().empty()) {
    build_arcs(page);
  }
  contents_[page].built = true;
  ++tiles_built_;
}

void Lattice::build_arcs(std::uint32_t page) {
  const std::span<const RoadNode> road_nodes = tile_road_nodes_.road_nodes();
  numbers_.of_road_node.resize(road_nodes.size());
  std::ranges::transform(road_nodes, numbers_.of_road_node.begin(),
                         [&](const RoadNode& road_node) { return node(road_node); });
  auto arcs = std::make_unique<const TileArcs>(arc_pricer_.price(numbers_));
  for (std::uint32_t site = 0; site < road_nodes.size(); ++site) {
    if (const NodeIndex number = numbers_.of_road_node[site];
        is_in_tile(tile_road_nodes_.sites()[site].cell)) {
      road_nodes_[*contents_[page_number(number)].first_road_node + place_in_page(number)] = {
          road_nodes[site], arcs.get(), arcs->from(kTileNodes + site)};
    }
  }
  arc_bytes_ += arcs->memory_bytes();
  pages_[page].arcs = arcs.get();
  contents_[page].arcs = std::move(arcs);
}

std::span<const Arc> Lattice::arcs_from(NodeIndex node) const {
  if (const RoadNodeEntry* on_road_node = road_node_node(node)) {
    return on_road_node->arcs;
  }
  const TileArcs* arcs = pages_[page_number(node)].arcs;
  return arcs != nullptr ? arcs->from(place_in_page(node)) : std::span<const Arc>();
}

// Builds a post's tile, or prices a grid node's.
void Lattice::prepare(NodeIndex node) {
  if (const RoadNodeEntry* on_road_node = road_node_node(node)) {
    if (on_road_node->tile == nullptr) {
      const std::uint32_t owner = page_of(TileIndex::of(context_.grid.cell(on_road_node->road_node.at)));
      if (!contents_[owner].built) {
        price(owner);
      }
    }
  } else if (pages_[page_number(node)].edges == nullptr) {
    price(page_number(node));
  }
}

bool Lattice::is_built(NodeIndex node) const {
  const RoadNodeEntry* on_road_node = road_node_node(node);
  return on_road_node != nullptr ? on_road_node->tile != nullptr : contents_[page_number(node)].built;
}

std::size_t Lattice::memory_bytes() const {
  constexpr std::size_t kMapEntryBytes = 40;
  return labels_->size() * sizeof(Cost) + pages_.size() * (sizeof(Page) + sizeof(Contents) + kMapEntryBytes) +
         road_nodes_.size() * (sizeof(RoadNodeEntry) + kMapEntryBytes) + edge_store_.memory_bytes() +
         arc_bytes_ + context_.costmap.memory_bytes();
}

}  // namespace overland
