#include "planner/search/saved_labels.h"

#include <algorithm>
#include <numeric>

#include "planner/search/lattice.h"

namespace overland {

Cost TileLabels::of_road_node(std::uint64_t road_node) const {
  const auto found = std::ranges::lower_bound(road_nodes, road_node, {}, &RoadNodeLabel::road_node);
  return found != road_nodes.end() && found->road_node == road_node ? found->label : kNever;
}

const TileLabels* Lattice::inherited(TileIndex tile) const {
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
  const TileLabels* older = inherited(tile);
  for (const RoadNodeLabel& road_node :
       older == nullptr ? std::span<const RoadNodeLabel>() : older->road_nodes) {
    const auto found = node_of_road_node_.find(road_node.road_node);
    if (found != node_of_road_node_.end() &&
        TileIndex::of(context_.grid.cell(position(found->second))) == tile) {
      nodes.push_back(found->second);
    }
  }
  return nodes;
}

SavedLabels Lattice::save_labels() const {
  std::unordered_map<std::uint64_t, std::shared_ptr<TileLabels>> own;
  const auto labels_of = [&](TileIndex tile) -> TileLabels& {
    std::shared_ptr<TileLabels>& labels = own[tile.key()];
    if (!labels) {
      labels = std::make_shared<TileLabels>();
      labels->tile = tile;
      if (const auto page = page_of_tile_.find(tile.key()); page != page_of_tile_.end()) {
        std::copy_n(&(*labels_)[std::size_t{page->second} * kTileNodes], kTileNodes, labels->of_node.begin());
      } else if (const TileLabels* older = inherited(tile)) {
        labels->of_node = older->of_node;
      } else {
        labels->of_node.fill(kNever);
      }
    }
    return *labels;
  };
  for (std::size_t page = 0; page < contents_.size(); ++page) {
    const std::optional<std::size_t> first_road_node = contents_[page].first_road_node;
    if (!first_road_node) {
      labels_of(contents_[page].index);
      continue;
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(kTileNodes, road_nodes_.size() - *first_road_node);
         ++i) {
      const RoadNode& road_node = road_nodes_[*first_road_node + i].road_node;
      const GridIndex cell = context_.grid.cell(road_node.at);
      const GridIndex local = TileIndex::of(cell).local(cell);
      labels_of(TileIndex::of(cell))
          .road_nodes.push_back({.road_node = road_node.key,
                                 .label = (*labels_)[page * kTileNodes + i],
                                 .cell = static_cast<std::uint16_t>(local.y * kTileSide + local.x)});
    }
  }

  SavedLabels saved = inherited_ == nullptr ? SavedLabels() : *inherited_;
  for (auto& [index, labels] : own) {
    // In a built tile, the lattice has met every road node that still exists. In any other tile, the road
    // nodes that it has not met keep their inherited labels.
    const auto page = page_of_tile_.find(index);
    const TileLabels* older = inherited(labels->tile);
    if (older != nullptr && (page == page_of_tile_.end() || !contents_[page->second].built)) {
      std::ranges::copy(older->road_nodes, std::back_inserter(labels->road_nodes));
    }
    std::ranges::stable_sort(labels->road_nodes, {}, &RoadNodeLabel::road_node);
    const auto repeats = std::ranges::unique(labels->road_nodes, {}, &RoadNodeLabel::road_node);
    labels->road_nodes.erase(repeats.begin(), repeats.end());
    saved[index] = std::move(labels);
  }
  return saved;
}

}  // namespace overland
