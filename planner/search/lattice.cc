#include "planner/search/lattice.h"

#include <algorithm>
#include <numeric>

#include "planner/search/tile_links.h"

namespace overland {
namespace {

// Edge costs are most of a lattice's memory, and a search needs them only along its frontier. So the oldest
// are given up beyond this many tiles, or this share of all, and priced again if the search comes back.
constexpr std::size_t kPricedTilesKept = 256;
constexpr std::size_t kPricedShareKept = 3;

constexpr std::size_t kLargestSpareKeys = std::size_t{1} << 22;

constexpr std::uint32_t page_number(NodeIndex node) { return node / kTileNodes; }
constexpr int place_in_page(NodeIndex node) { return static_cast<int>(node % kTileNodes); }
constexpr GridIndex place_in_tile(NodeIndex node) {
  return {place_in_page(node) % kTileSide, place_in_page(node) / kTileSide};
}

// Which of a page's nine sets of offsets each node uses. A table, because a branch here would mispredict.
constexpr auto kOffsetSet = [] {
  const auto third = [](int i) { return static_cast<int>(i > 0) + static_cast<int>(i == kTileSide - 1); };
  std::array<std::uint8_t, kTileNodes> sets{};
  for (int i = 0; i < kTileNodes; ++i) {
    sets[i] = static_cast<std::uint8_t>(3 * third(i / kTileSide) + third(i % kTileSide));
  }
  return sets;
}();

}  // namespace

Lattice::Lattice(Ground& ground, const LatticeRules& rules, const Control& control)
    : ground_(ground), rules_(rules), control_(control), pricer_(ground, rules_) {
  keys_->clear();
  pages_.reserve(16);
  tiles_.reserve(16);
}

Lattice::~Lattice() {
  if (keys_->capacity() > kLargestSpareKeys) {
    *keys_ = std::vector<Cost>();
  }
}

std::uint32_t Lattice::add_page(Tile tile) {
  keys_->resize(keys_->size() + kTileNodes, kNever);
  pages_.emplace_back();
  tiles_.push_back(std::move(tile));
  return static_cast<std::uint32_t>(pages_.size() - 1);
}

std::uint32_t Lattice::page_of(TileIndex tile) {
  const auto [found, is_new] = page_of_tile_.try_emplace(tile.key());
  if (is_new) {
    found->second = add_page({.index = tile});
    if (const TileKeys* older = inherited(tile)) {
      std::ranges::copy(older->of_node, keys_->end() - kTileNodes);
    }
  }
  return found->second;
}

NodeIndex Lattice::node(GridIndex index) {
  const TileIndex tile = TileIndex::of(index);
  const GridIndex local = tile.local(index);
  return page_of(tile) * kTileNodes + static_cast<NodeIndex>(local.y * kTileSide + local.x);
}

NodeIndex Lattice::node(const Post& post) {
  const auto [found, is_new] = node_of_post_.try_emplace(post.key);
  if (is_new) {
    if (posts_.size() % kTileNodes == 0) {
      post_page_ = add_page({.first_post = posts_.size()});
    }
    found->second = post_page_ * kTileNodes + static_cast<NodeIndex>(posts_.size() % kTileNodes);
    posts_.push_back({.post = post});
    if (const TileKeys* older = inherited(TileIndex::of(ground_.grid.cell(post.at)))) {
      key(found->second) = older->of_post(post.key);
    }
  }
  return found->second;
}

const Lattice::PostNode* Lattice::post_node(NodeIndex node) const {
  const auto& first_post = tiles_[page_number(node)].first_post;
  return first_post ? &posts_[*first_post + place_in_page(node)] : nullptr;
}

PlanePoint Lattice::position(NodeIndex node) const {
  if (const PostNode* on_line = post_node(node)) {
    return on_line->post.at;
  }
  return ground_.grid.point(
      tiles_[page_number(node)].index.node(place_in_tile(node).x, place_in_tile(node).y));
}

std::optional<GridIndex> Lattice::grid_index(NodeIndex node) const {
  const Tile& tile = tiles_[page_number(node)];
  return tile.first_post ? std::nullopt
                         : std::optional(tile.index.node(place_in_tile(node).x, place_in_tile(node).y));
}

Post Lattice::post(NodeIndex node) const {
  if (const PostNode* on_line = post_node(node)) {
    return on_line->post;
  }
  const PlanePoint at = position(node);
  return {.at = at, .height_m = static_cast<float>(ground_.relief.height_m(at))};
}

void Lattice::price(std::uint32_t page) {
  const std::size_t share = (expects_tracing_ ? 2 : 1) * tiles_built_ / kPricedShareKept;
  if (priced_.size() >= std::max(kPricedTilesKept, share)) {
    pages_[priced_.front().page].edges = nullptr;
    priced_.pop_front();
  }
  PricedTile priced{.page = page};
  pricer_.price(tiles_[page].index, *priced.edges, control_);
  if (!tiles_[page].linked) {
    find_neighbours(page);
    link(page);
    tiles_[page].linked = true;
    ++tiles_built_;
  }
  pages_[page].edges = &*priced.edges;
  priced_.push_back(std::move(priced));
}

void Lattice::find_neighbours(std::uint32_t page) {
  const TileIndex tile = tiles_[page].index;
  std::array<std::uint32_t, 9> around{};
  for (int i = 0; i < 9; ++i) {
    around[i] = page_of({tile.x + i % 3 - 1, tile.y + i / 3 - 1});
  }
  constexpr std::array kExample{0, 1, kTileSide - 1};
  for (int set = 0; set < 9; ++set) {
    const GridIndex from{kExample[set % 3], kExample[set / 3]};
    for (int direction = 0; direction < kDirections; ++direction) {
      const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
      const TileIndex beside = TileIndex::of(to);
      const GridIndex local = beside.local(to);
      pages_[page].offsets[set][direction] =
          (around[3 * beside.y + beside.x + 4] - page) * kTileNodes +
          static_cast<NodeIndex>((local.y - from.y) * kTileSide + local.x - from.x);
    }
  }
}

void Lattice::link(std::uint32_t page) {
  const TileIndex index = tiles_[page].index;
  const TileLinks found = link_tile(ground_, rules_, index, pricer_);
  if (found.links.empty()) {
    return;
  }
  std::vector<NodeIndex> post_nodes(found.posts.size());
  std::ranges::transform(found.posts, post_nodes.begin(), [&](const Post& post) { return node(post); });
  const auto node_at = [&](std::uint32_t end) {
    if (end >= kPaddedNodes) {
      return post_nodes[end - kPaddedNodes];
    }
    const GridIndex local{static_cast<int>(end % kPaddedSide) - 1, static_cast<int>(end / kPaddedSide) - 1};
    return TileIndex::of(local) == TileIndex{}
               ? page * kTileNodes + static_cast<NodeIndex>(local.y * kTileSide + local.x)
               : node(index.node(local.x, local.y));
  };
  std::vector<Arc> links(found.links.size());
  std::vector<std::uint32_t> first_link(kTileNodes + 1);
  for (std::size_t i = 0; i < links.size(); ++i) {
    const TileLink& link = found.links[i];
    links[i] = {.to = node_at(link.to), .cost = link.cost, .line = link.line, .grade = link.grade};
    const NodeIndex from = node_at(link.from);
    if (const auto& first_post = tiles_[page_number(from)].first_post) {
      PostNode& post = posts_[*first_post + place_in_page(from)];
      post.links = {post.linked ? post.links.data() : &links[i], &links[i] + 1};
      post.linked = true;
    } else {
      ++first_link[place_in_page(from) + 1];
    }
  }
  std::partial_sum(first_link.begin(), first_link.end(), first_link.begin());
  link_bytes_ += links.size() * sizeof(Arc) + first_link.size() * sizeof(std::uint32_t);
  pages_[page].first_link = first_link.data();
  pages_[page].links = links.data();
  tiles_[page].first_link = std::move(first_link);
  tiles_[page].links = std::move(links);
}

// Also sees to it that a grid node's edges are priced.
std::span<const Arc> Lattice::links_from(NodeIndex node) {
  if (const PostNode* on_line = post_node(node)) {
    if (!on_line->linked) {
      const std::uint32_t owner = page_of(TileIndex::of(ground_.grid.cell(on_line->post.at)));
      if (!tiles_[owner].linked) {
        price(owner);
      }
    }
    return post_node(node)->links;
  }
  if (pages_[page_number(node)].edges == nullptr) {
    price(page_number(node));
  }
  return pages_[page_number(node)].links_of(place_in_page(node));
}

void Lattice::relax(Cost key, std::span<const Arc> arcs, BucketQueue& queue) {
  for (const Arc& arc : arcs) {
    if (key + arc.cost < this->key(arc.to)) {
      this->key(arc.to) = key + arc.cost;
      queue.push({key + arc.cost, arc.to});
    }
  }
}

// Whether an entry is stale and whether a neighbour improves are coin tosses to a branch predictor. So each
// pass writes its result regardless, and keeps it by moving on the end of a list.
std::size_t Lattice::expand(std::span<Entry> entries, BucketQueue& queue) {
  std::size_t live = 0;
  for (const Entry entry : entries) {
    entries[live] = entry;
    live += static_cast<std::size_t>(key(entry.node) == entry.key);
  }
  for (const Entry entry : entries.first(live)) {
    if (const TileEdges* edges = pages_[page_number(entry.node)].edges) {
      __builtin_prefetch(&edges->of_node[place_in_page(entry.node)]);
    }
  }
  std::array<Entry, BucketQueue::kChunkEntries * kDirections + 1> improved;
  Entry* end = improved.data();
  for (const auto [key_then, node] : entries.first(live)) {
    const int place = place_in_page(node);
    const Page* page = &pages_[page_number(node)];
    if (page->edges == nullptr || !page->links_of(place).empty()) {
      relax(key_then, links_from(node), queue);
      page = &pages_[page_number(node)];
      if (page->edges == nullptr) {
        continue;
      }
    }
    const Cost* const keys = keys_->data();
    const auto& costs = page->edges->of_node[place];
    const auto& offsets = page->offsets[kOffsetSet[place]];
#pragma GCC unroll 8
    for (int direction = 0; direction < kDirections; ++direction) {
      const Entry offer{key_then + costs[direction], node + offsets[direction]};
      *end = offer;
      end += static_cast<std::ptrdiff_t>(offer.key < keys[offer.node]);
    }
  }
  queue.offer({improved.data(), end}, keys_->data());
  return live;
}

void Lattice::arcs_from(NodeIndex node, std::vector<Arc>& arcs) {
  const std::span<const Arc> links = links_from(node);
  arcs.assign(links.begin(), links.end());
  if (const Page& page = pages_[page_number(node)]; page.edges != nullptr) {
    const int place = place_in_page(node);
    // Straight edges come first, so that they win ties.
    for (const int direction : {0, 2, 4, 6, 1, 3, 5, 7}) {
      arcs.push_back({.to = node + page.offsets[kOffsetSet[place]][direction],
                      .cost = page.edges->of_node[place][direction],
                      .direction = static_cast<std::int8_t>(direction)});
    }
  }
}

std::optional<Arc> Lattice::best_arc_into(NodeIndex node) {
  std::optional<Arc> best;
  Cost best_key = key(node) + 1;
  const auto offer = [&](NodeIndex from, const Arc& arc) {
    if (arc.to == node && arc.cost != kNever && key(from) + arc.cost < best_key) {
      best_key = key(from) + arc.cost;
      best = {.to = from, .cost = arc.cost, .line = arc.line, .grade = arc.grade, .direction = arc.direction};
    }
  };
  arcs_from(node, neighbours_);
  for (const Arc& out : neighbours_) {
    // Keys rise along every arc unless a bound reduces them. Then a node that was never expanded led nowhere.
    // Either way, its tile need not be made to see that.
    if (key(out.to) >= kCostLimit ||
        (rules_.bound.is_zero() ? key(out.to) >= key(node) : !is_linked(out.to))) {
      continue;
    }
    const std::span<const Arc> links = links_from(out.to);
    if (out.direction >= 0) {
      const int back = reverse_of(out.direction);
      offer(out.to, {.to = node,
                     .cost = pages_[page_number(out.to)].edges->of_node[place_in_page(out.to)][back],
                     .direction = static_cast<std::int8_t>(back)});
    } else {
      std::ranges::for_each(links, [&](const Arc& link) { offer(out.to, link); });
    }
  }
  return best;
}

void Lattice::for_each_rim_arc(const std::function<void(NodeIndex, const Arc&)>& visit) {
  for (NodeIndex node = 0; node < node_limit(); ++node) {
    if (key(node) == kNever || !is_linked(node)) {
      continue;
    }
    const Page& page = pages_[page_number(node)];
    const PostNode* on_line = post_node(node);
    for (const Arc& link : on_line != nullptr ? on_line->links : page.links_of(place_in_page(node))) {
      if (key(link.to) == kNever) {
        visit(node, link);
      }
    }
    for (int direction = 0; direction < kDirections && on_line == nullptr; ++direction) {
      if (const NodeIndex to = node + page.offsets[kOffsetSet[place_in_page(node)]][direction];
          key(to) == kNever) {
        visit(node, {.to = to, .direction = static_cast<std::int8_t>(direction)});
      }
    }
  }
}

bool Lattice::is_linked(NodeIndex node) const {
  const PostNode* on_line = post_node(node);
  return on_line != nullptr ? on_line->linked : tiles_[page_number(node)].linked;
}

std::size_t Lattice::memory_bytes() const {
  constexpr std::size_t kMapEntryBytes = 40;
  return keys_->size() * sizeof(Cost) + pages_.size() * (sizeof(Page) + sizeof(Tile) + kMapEntryBytes) +
         posts_.size() * (sizeof(PostNode) + kMapEntryBytes) + priced_.size() * sizeof(TileEdges) +
         link_bytes_ + ground_.scenery.memory_bytes();
}

}  // namespace overland
