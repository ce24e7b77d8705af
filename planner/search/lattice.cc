#include "planner/search/lattice.h"

#include <algorithm>

namespace overland {

namespace {

// Edge costs are most of a lattice's memory, and a search needs them only along its frontier. So the oldest
// are given up beyond this many tiles, or this share of all, and priced again if the search comes back.
constexpr std::size_t kPricedTilesKept = 384;
constexpr std::size_t kPricedShareKept = 3;

constexpr std::size_t kLargestSpareKeys = std::size_t{1} << 22;

}  // namespace

Lattice::Lattice(Ground& ground, const LatticeRules& rules, const Control& control)
    : ground_(ground),
      rules_(rules),
      control_(control),
      survey_(ground, rules_),
      pricer_(ground, rules_, survey_),
      tile_posts_(ground, rules_.corridor, control),
      hop_pricer_(ground, rules_, survey_, tile_posts_, control) {
  keys_->clear();
  pages_.reserve(16);
  contents_.reserve(16);
}

Lattice::~Lattice() {
  if (keys_->capacity() > kLargestSpareKeys) {
    *keys_ = Keys();
  }
}

std::uint32_t Lattice::add_page(Contents contents) {
  keys_->resize(keys_->size() + kTileNodes, kNever);
  pages_.emplace_back();
  contents_.push_back(std::move(contents));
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
  const auto& first_post = contents_[page_number(node)].first_post;
  return first_post ? &posts_[*first_post + place_in_page(node)] : nullptr;
}

PlanePoint Lattice::position(NodeIndex node) const {
  if (const PostNode* on_line = post_node(node)) {
    return on_line->post.at;
  }
  return ground_.grid.point(
      contents_[page_number(node)].index.node(place_in_tile(node).x, place_in_tile(node).y));
}

std::optional<GridIndex> Lattice::grid_index(NodeIndex node) const {
  const Contents& tile = contents_[page_number(node)];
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

void Lattice::give_up_old_edges() {
  const std::size_t share = (expects_tracing_ ? 2 : 1) * tiles_built_ / kPricedShareKept;
  while (priced_.size() > std::max(kPricedTilesKept, share)) {
    edge_store_.give_back(*std::exchange(pages_[priced_.front()].edges, nullptr));
    priced_.pop_front();
  }
}

void Lattice::price(std::uint32_t page) {
  TileEdges& edges = edge_store_.take();
  survey_.move_to(contents_[page].index);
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
  tile_posts_.move_to(tile, memory_bytes());
  if (!tile_posts_.posts().empty()) {
    build_hops(page);
  }
  contents_[page].built = true;
  ++tiles_built_;
}

void Lattice::build_hops(std::uint32_t page) {
  const std::span<const Post> posts = tile_posts_.posts();
  numbers_.of_post.resize(posts.size());
  std::ranges::transform(posts, numbers_.of_post.begin(), [&](const Post& post) { return node(post); });
  auto hops = std::make_unique<const TileHops>(hop_pricer_.price(numbers_));
  for (std::uint32_t site = 0; site < posts.size(); ++site) {
    if (const NodeIndex number = numbers_.of_post[site]; is_in_tile(tile_posts_.sites()[site].cell)) {
      posts_[*contents_[page_number(number)].first_post + place_in_page(number)] = {
          posts[site], hops.get(), hops->from(kTileNodes + site)};
    }
  }
  hop_bytes_ += hops->memory_bytes();
  pages_[page].hops = hops.get();
  contents_[page].hops = std::move(hops);
}

std::span<const Hop> Lattice::hops_from(NodeIndex node) const {
  if (const PostNode* on_line = post_node(node)) {
    return on_line->hops;
  }
  const TileHops* hops = pages_[page_number(node)].hops;
  return hops != nullptr ? hops->from(place_in_page(node)) : std::span<const Hop>();
}

// Builds a post's tile, or prices a grid node's.
void Lattice::prepare(NodeIndex node) {
  if (const PostNode* on_line = post_node(node)) {
    if (on_line->tile == nullptr) {
      const std::uint32_t owner = page_of(TileIndex::of(ground_.grid.cell(on_line->post.at)));
      if (!contents_[owner].built) {
        price(owner);
      }
    }
  } else if (pages_[page_number(node)].edges == nullptr) {
    price(page_number(node));
  }
}

bool Lattice::is_built(NodeIndex node) const {
  const PostNode* on_line = post_node(node);
  return on_line != nullptr ? on_line->tile != nullptr : contents_[page_number(node)].built;
}

std::size_t Lattice::memory_bytes() const {
  constexpr std::size_t kMapEntryBytes = 40;
  return keys_->size() * sizeof(Cost) + pages_.size() * (sizeof(Page) + sizeof(Contents) + kMapEntryBytes) +
         posts_.size() * (sizeof(PostNode) + kMapEntryBytes) + edge_store_.memory_bytes() + hop_bytes_ +
         ground_.scenery.memory_bytes();
}

}  // namespace overland
