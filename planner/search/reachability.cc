#include "planner/search/reachability.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "planner/endpoints/snap.h"
#include "planner/search/trace.h"

namespace overland {
namespace {

// A flood needs range more than precision.
constexpr int kReachabilityHalvings = 6;

std::string cause_of(QueryContext& context, const PlaneSegment& way, const Neighbour& neighbour) {
  if (context.is_closed(way)) {
    return "a closed zone";
  }
  if (!context.permissions.may_leave_roads()) {
    return "the ends of the roads that the entity may use";
  }
  if (const ObstacleEdge* obstacle_edge =
          neighbour.road == nullptr ? context.costmap.obstacle(way, kImpassable) : nullptr) {
    return context.world.features().type_names()[obstacle_edge->feature->type];
  }
  if (!context.elevation.covers(lerp(way.from, way.to, 1.01))) {  // A node may lie on the very edge.
    return "the edge of the terrain";
  }
  if (neighbour.road != nullptr) {
    return "a road that the entity may not take";
  }
  return context.costmap.obstacle(way, kVoid) != nullptr ? "voids in the elevation data"
                                                         : describe_refusals(context);
}

}  // namespace

Enclosure enclosure_of(Lattice& lattice) {
  constexpr std::size_t kMostExamined = 4000;
  constexpr std::size_t kMostCauses = 5;
  Enclosure enclosure;
  std::vector<std::pair<PlaneSegment, Neighbour>> rim;
  lattice.for_each_rim_arc([&](NodeIndex inside, const Neighbour& neighbour) {
    const PlaneSegment way{lattice.position(inside), lattice.position(neighbour.to)};
    if (lattice.context().area.contains(way.to) || !lattice.context().elevation.covers(way.to)) {
      rim.emplace_back(way, neighbour);
    } else {
      enclosure.meets_region_edge = true;
    }
  });
  std::map<std::string, int> counts;
  for (std::size_t i = 0; i < rim.size(); i += 1 + rim.size() / kMostExamined) {
    ++counts[cause_of(lattice.context(), rim[i].first, rim[i].second)];
  }
  std::vector<std::pair<std::string, int>> causes(counts.begin(), counts.end());
  std::ranges::stable_sort(causes, std::greater(), &std::pair<std::string, int>::second);
  for (std::size_t i = 0; i < std::min(causes.size(), kMostCauses); ++i) {
    enclosure.causes += (i == 0 ? "" : ", ") + causes[i].first;
  }
  if (causes.empty()) {
    enclosure.causes = "the ends of the roads that the entity may use";
  }
  return enclosure;
}

ReachabilitySearch::ReachabilitySearch(QueryContext& context, EndpointRole role, SearchBudget& budget)
    : budget_(budget),
      lattice_(context,
               {.scale = CostScale(context.typical_step().cost, kReachabilityHalvings),
                .search_direction =
                    role == EndpointRole::kStart ? SearchDirection::kForward : SearchDirection::kBackward},
               budget.control()),
      search_(lattice_, lattice_.rules().scale.bucket_bits()) {}

void ReachabilitySearch::add_seeds(std::span<const AccessEdge> access_edges) {
  // Keys above all before keep the new flood out of the old.
  const Cost base =
      expanded() == 0 ? 0 : search_.queue().floor() + (Cost{1} << lattice_.rules().scale.bucket_bits());
  for (const AccessEdge& edge : access_edges) {
    search_.seed(edge.node(lattice_), base + edge.scaled_cost(lattice_.rules().scale));
  }
  status_ = SearchStatus::kPaused;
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

std::optional<PricedRoute> ReachabilitySearch::route_to_first(
    const Endpoint& end, const std::function<bool(const RoadNode&)>& accept) {
  add_seeds(end.access_edges);
  Cost offered_below = 0;
  while (status_ == SearchStatus::kPaused && !budget_.is_spent()) {
    const bool is_dry = exhausts_within(2 * expanded() + 64);
    const Cost settled_below = is_dry ? kNever : search_.queue().floor();
    std::vector<NodeIndex> settled;
    for (NodeIndex node = 0; node < lattice_.node_limit(); ++node) {
      if (lattice_.label(node) >= offered_below && lattice_.label(node) < settled_below) {
        settled.push_back(node);
      }
    }
    offered_below = settled_below;
    std::ranges::stable_sort(settled, {}, [&](NodeIndex node) { return lattice_.label(node); });
    for (const NodeIndex node : settled) {
      throw_if_stopped(budget_.control());
      if (const RoadNode road_node = lattice_.road_node(node); road_node.on_ground && accept(road_node)) {
        NodeStates states(lattice_);
        return PricedRoute{trace(states, node, node, {&end, 1}),
                           lattice_.rules().scale.to_metric(lattice_.label(node))};
      }
    }
  }
  return std::nullopt;
}

}  // namespace overland
