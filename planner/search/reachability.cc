#include "planner/search/reachability.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "planner/search/trace.h"

namespace overland {
namespace {

// A reachability search needs range more than precision.
constexpr int kReachabilityHalvings = 6;

}  // namespace

ReachabilitySearch::ReachabilitySearch(QueryContext& context, EndpointRole role, SearchBudget& budget,
                                       std::optional<int> directions)
    : budget_(budget),
      lattice_(context,
               {.scale = CostScale(context.segments.typical_step().cost, kReachabilityHalvings),
                .search_direction =
                    role == EndpointRole::kStart ? SearchDirection::kForward : SearchDirection::kBackward,
                .directions = directions.value_or(context.directions())},
               budget.control()),
      search_(lattice_, lattice_.options().scale.bucket_bits()) {}

void ReachabilitySearch::add_seeds(std::span<const AccessEdge> access_edges) {
  // The new seeds get labels above all earlier ones, so that no node is searched again.
  const Cost base =
      expanded() == 0 ? 0 : search_.queue().floor() + (Cost{1} << lattice_.options().scale.bucket_bits());
  for (const AccessEdge& edge : access_edges) {
    search_.seed(edge.node(lattice_), base + edge.scaled_cost(lattice_.options().scale));
  }
  if (search_.queue().size() > 0 || expanded() == 0) {
    status_ = SearchStatus::kPaused;
    settled_below_ = std::min(settled_below_, base);
    seeded_at_ = base;
  }
}

bool ReachabilitySearch::exhausts_within(std::uint64_t expansions) {
  while (status_ == SearchStatus::kPaused && expanded() < expansions && !budget_.is_spent()) {
    status_ = budget_.slice(search_, lattice_, kNever);
  }
  return status_ == SearchStatus::kExhausted;
}

bool ReachabilitySearch::has_reached(std::span<const AccessEdge> access_edges) {
  return std::ranges::any_of(
      access_edges, [&](const AccessEdge& edge) { return lattice_.label(edge.node(lattice_)) != kNever; });
}

void ReachabilitySearch::settle_more() {
  const bool is_exhausted = exhausts_within(2 * expanded() + 64);
  const Cost from = std::exchange(settled_below_, is_exhausted ? kNever : search_.queue().floor());
  for (NodeIndex node = 0; node < lattice_.node_limit(); ++node) {
    if (lattice_.label(node) >= from && lattice_.label(node) < settled_below_) {
      settled_.push_back(node);
    }
  }
  std::ranges::stable_sort(settled_, {}, [&](NodeIndex node) { return lattice_.label(node); });
  std::ranges::reverse(settled_);
}

std::optional<AccessEdge> ReachabilitySearch::next_settled() {
  while (!settled_.empty() || (status_ == SearchStatus::kPaused && !budget_.is_spent())) {
    throw_if_stopped(budget_.control());
    if (settled_.empty()) {
      settle_more();
      continue;
    }
    const NodeIndex node = settled_.back();
    settled_.pop_back();
    if (const RoadNode place = lattice_.road_node(node); place.on_ground) {
      return AccessEdge{lattice_.grid_index(node),
                        place,
                        {place.at, place.at},
                        lattice_.options().scale.to_metric(lattice_.label(node) -
                                                           std::min(seeded_at_, lattice_.label(node)))};
    }
  }
  return std::nullopt;
}

Route ReachabilitySearch::route_to(const AccessEdge& settled, const Endpoint& seed) {
  NodeStates states(lattice_);
  const NodeIndex node = settled.node(lattice_);
  return trace(states, node, node, {&seed, 1});
}

}  // namespace overland
