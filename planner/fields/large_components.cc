#include "planner/fields/large_components.h"

#include <algorithm>

#include "planner/endpoints/resolver.h"

namespace overland {
namespace {

constexpr std::size_t kMostKnown = 4;
constexpr std::uint64_t kNodesInEach = 4 * kLargestSmallComponent;

bool is_reached(const SavedLabels& labels, GridIndex node) {
  const TileIndex tile = TileIndex::of(node);
  const auto found = labels.find(tile.key());
  return found != labels.end() &&
         found->second->of_node[tile.local(node).y * kTileSide + tile.local(node).x] != kNever;
}

}  // namespace

bool LargeComponents::hold(const Endpoint& end) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(known_, [&](const SavedLabels& labels) {
    return std::ranges::any_of(end.access_edges, [&](const AccessEdge& edge) {
      return edge.grid_node && is_reached(labels, *edge.grid_node);
    });
  });
}

void LargeComponents::learn_from(const Endpoint& end, EndpointRole role, QueryContext& context,
                                 SearchBudget& budget) {
  const auto on_grid = std::ranges::find_if(
      end.access_edges, [](const AccessEdge& edge) { return edge.grid_node.has_value(); });
  if (const std::scoped_lock lock(mutex_); on_grid == end.access_edges.end() || known_.size() >= kMostKnown) {
    return;
  }
  ReachabilitySearch outwards(context, role, budget);
  outwards.add_seeds({&*on_grid, 1});
  // A search overruns its limit by up to a slice.
  if (outwards.exhausts_within(kLargestSmallComponent + kLargestSmallComponent / 16)) {
    return;
  }
  ReachabilitySearch inwards(
      context, role == EndpointRole::kStart ? EndpointRole::kGoal : EndpointRole::kStart, budget);
  inwards.add_seeds({&*on_grid, 1});
  inwards.exhausts_within(kNodesInEach);
  SavedLabels labels = inwards.save_labels();
  const std::scoped_lock lock(mutex_);
  known_.push_back(std::move(labels));
}

std::size_t LargeComponents::memory_bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t tiles = 0;
  for (const SavedLabels& labels : known_) {
    tiles += labels.size();
  }
  return tiles * sizeof(TileLabels);
}

}  // namespace overland
