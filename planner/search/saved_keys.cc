#include "planner/search/saved_keys.h"

#include <algorithm>
#include <numeric>

#include "planner/search/lattice.h"

namespace overland {

Cost TileKeys::of_post(std::uint64_t post) const {
  const auto found = std::ranges::lower_bound(posts, post, {}, &PostKey::post);
  return found != posts.end() && found->post == post ? found->key : kNever;
}

const TileKeys* Lattice::inherited(TileIndex tile) const {
  if (inherited_ == nullptr) {
    return nullptr;
  }
  const auto found = inherited_->find(tile.key());
  return found == inherited_->end() ? nullptr : found->second.get();
}

std::vector<NodeIndex> Lattice::nodes_of(TileIndex tile) {
  std::vector<NodeIndex> nodes(kTileNodes);
  std::iota(nodes.begin(), nodes.end(), node(tile.node(0, 0)));
  give_up_old_edges();
  prepare(nodes.front());
  const TileKeys* older = inherited(tile);
  for (const PostKey& post : older == nullptr ? std::span<const PostKey>() : older->posts) {
    const auto found = node_of_post_.find(post.post);
    if (found != node_of_post_.end() && TileIndex::of(ground_.grid.cell(position(found->second))) == tile) {
      nodes.push_back(found->second);
    }
  }
  return nodes;
}

SavedKeys Lattice::save_keys() const {
  std::unordered_map<std::uint64_t, std::shared_ptr<TileKeys>> own;
  const auto keys_of = [&](TileIndex tile) -> TileKeys& {
    std::shared_ptr<TileKeys>& keys = own[tile.key()];
    if (!keys) {
      keys = std::make_shared<TileKeys>();
      keys->tile = tile;
      if (const auto page = page_of_tile_.find(tile.key()); page != page_of_tile_.end()) {
        std::copy_n(&(*keys_)[std::size_t{page->second} * kTileNodes], kTileNodes, keys->of_node.begin());
      } else if (const TileKeys* older = inherited(tile)) {
        keys->of_node = older->of_node;
      } else {
        keys->of_node.fill(kNever);
      }
    }
    return *keys;
  };
  for (std::size_t page = 0; page < contents_.size(); ++page) {
    const std::optional<std::size_t> first_post = contents_[page].first_post;
    if (!first_post) {
      keys_of(contents_[page].index);
      continue;
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(kTileNodes, posts_.size() - *first_post); ++i) {
      const Post& post = posts_[*first_post + i].post;
      const GridIndex cell = ground_.grid.cell(post.at);
      const GridIndex local = TileIndex::of(cell).local(cell);
      keys_of(TileIndex::of(cell))
          .posts.push_back({.post = post.key,
                            .key = (*keys_)[page * kTileNodes + i],
                            .cell = static_cast<std::uint16_t>(local.y * kTileSide + local.x)});
    }
  }

  SavedKeys saved = inherited_ == nullptr ? SavedKeys() : *inherited_;
  for (auto& [index, keys] : own) {
    // Every post that is still in a built tile has been met. In any other, those not met are as they were.
    const auto page = page_of_tile_.find(index);
    const TileKeys* older = inherited(keys->tile);
    if (older != nullptr && (page == page_of_tile_.end() || !contents_[page->second].built)) {
      std::ranges::copy(older->posts, std::back_inserter(keys->posts));
    }
    std::ranges::stable_sort(keys->posts, {}, &PostKey::post);
    const auto repeats = std::ranges::unique(keys->posts, {}, &PostKey::post);
    keys->posts.erase(repeats.begin(), repeats.end());
    saved[index] = std::move(keys);
  }
  return saved;
}

}  // namespace overland
