#include "planner/guide/graph.h"

#include <algorithm>
#include <numeric>

namespace overland {

GuideGraph::GuideGraph(QueryContext& context, const Control& control)
    : grid_(context.grid),
      area_(context.area),
      options_{.scale = CostScale(context.segments.typical_step().cost, 0), .directions = kDirections} {
  // The margin keeps every neighbour of a node in the area within the rows and columns.
  const PlaneBox box =
      PlaneBox{{-area_.half_width_m, area_.least_along_m}, {area_.half_width_m, area_.most_along_m}}.grown(
          (kPadding + 1) * grid_.spacing_m());
  const TileIndex least = TileIndex::of(grid_.cell(box.min));
  const TileIndex most = TileIndex::of(grid_.cell(box.max));
  first_ = least.node(0, 0);
  columns_ = (most.x + 1 - least.x) * kTileSide;
  edges_.resize(static_cast<std::size_t>(columns_) * (most.y + 1 - least.y) * kTileSide);
  for (int direction = 0; direction < kDirections; ++direction) {
    offsets_[direction / kFan][direction % kFan] =
        static_cast<NodeIndex>(kSteps[direction].y * columns_ + kSteps[direction].x);
  }
  TilePricer pricer(context, options_, control);
  Listed listed;
  for (int y = least.y; y <= most.y; ++y) {
    for (int x = least.x; x <= most.x; ++x) {
      pricer.move_to({x, y});
      add_edges({x, y}, pricer);
      const std::size_t held_bytes =
          memory_bytes() + 3 * listed.size() * sizeof(Listed::value_type) + context.costmap.memory_bytes();
      throw_if_over_memory(control, held_bytes);
      if (const std::optional<TileArcs> arcs = pricer.price_arcs(held_bytes)) {
        add_arcs({x, y}, *arcs, listed);
      }
      if (control.on_progress) {
        control.on_progress({});
      }
    }
  }
  sort_arcs(listed);
}

void GuideGraph::add_edges(TileIndex tile, TilePricer& pricer) {
  for (int fan = 0; fan < kFans; ++fan) {
    const TileEdges& priced = pricer.price_edges(fan);
    for (int place = 0; place < kTileNodes; ++place) {
      Edges& edges = edges_[number_of(tile.node(place % kTileSide, place / kTileSide))];
      for (int i = 0; i < kFan; ++i) {
        edges.costs[fan][i] = priced.by_direction[i][place];
      }
    }
  }
}

void GuideGraph::add_arcs(TileIndex tile, const TileArcs& arcs, Listed& listed) {
  std::vector<NodeIndex> numbers(kPaddedNodes);
  for (int i = 0; i < kPaddedNodes; ++i) {
    numbers[i] = number_of(tile.node(padded_node(i).x, padded_node(i).y));
  }
  for (const RoadNode& road_node : arcs.road_nodes) {
    const auto [found, is_new] = node_of_key_.try_emplace(road_node.key, static_cast<NodeIndex>(size()));
    if (is_new) {
      road_nodes_.push_back(road_node);
    }
    numbers.push_back(found->second);
  }
  const auto first_along = static_cast<std::uint32_t>(along_.size());
  along_.insert(along_.end(), arcs.along.begin(), arcs.along.end());
  for (std::uint32_t from = 0; from < numbers.size(); ++from) {
    for (const Arc& arc : arcs.from(from)) {
      // A blocked arc stays only for its place in the order, which matters only if it ends in the area.
      if (numbers[arc.to] < size()) {
        listed.emplace_back(numbers[from],
                            Arc{numbers[arc.to], arc.cost, arc.along == 0 ? 0 : first_along + arc.along});
      }
    }
  }
}

void GuideGraph::sort_arcs(const Listed& listed) {
  ArcLists all{std::vector<std::uint32_t>(size() + 1), std::vector<Arc>(listed.size())};
  for (const auto& [from, arc] : listed) {
    ++all.first[from];
  }
  std::partial_sum(all.first.begin(), all.first.end(), all.first.begin());
  std::for_each(listed.rbegin(), listed.rend(),
                [&](const auto& each) { all.arcs[--all.first[each.first]] = each.second; });
  out_.first = in_.first = {0};
  for (NodeIndex node = 0; node < size(); ++node) {
    for (const Arc& out : all.of(node)) {
      if (out.cost != kNever) {
        out_.arcs.push_back(out);
      }
      for (const Arc& in : all.of(out.to)) {
        if (in.to == node && in.cost != kNever) {
          in_.arcs.push_back({out.to, in.cost, in.along});
        }
      }
    }
    for (ArcLists* lists : {&out_, &in_}) {
      lists->first.push_back(static_cast<std::uint32_t>(lists->arcs.size()));
    }
  }
  out_.arcs.shrink_to_fit();
  in_.arcs.shrink_to_fit();
}

std::optional<NodeIndex> GuideGraph::node_of(const AccessEdge& edge) const {
  if (!area_.contains(edge.road_node.at)) {
    return std::nullopt;
  }
  if (edge.grid_node) {
    return number_of(*edge.grid_node);
  }
  const auto found = node_of_key_.find(edge.road_node.key);
  return found == node_of_key_.end() ? std::nullopt : std::optional(found->second);
}

RoadNode GuideGraph::place(NodeIndex node) const {
  if (!is_grid_node(node)) {
    return road_nodes_[node - edges_.size()];
  }
  const auto index = static_cast<int>(node);
  return {.at = grid_.point({first_.x + index % columns_, first_.y + index / columns_})};
}

std::size_t GuideGraph::memory_bytes() const {
  constexpr std::size_t kMapEntryBytes = 40;
  return edges_.size() * sizeof(Edges) + road_nodes_.size() * (sizeof(RoadNode) + kMapEntryBytes) +
         along_.size() * sizeof(TileArcs::Along) +
         (out_.first.size() + in_.first.size()) * sizeof(std::uint32_t) +
         (out_.arcs.size() + in_.arcs.size()) * sizeof(Arc);
}

}  // namespace overland
