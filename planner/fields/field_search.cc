#include "planner/fields/field_search.h"

#include <stdexcept>
#include <utility>

#include "planner/search/trace.h"

namespace overland {
namespace {

constexpr std::uint64_t kShortestSlice = 64;
constexpr std::uint64_t kLongestSlice = 2048;

std::size_t bytes_of(const Snapshot& snapshot) {
  std::size_t bytes = (snapshot.seeds.size() + snapshot.waiting.size()) * sizeof(AccessEdge);
  for (const auto& [index, tile] : snapshot.labels) {
    bytes += sizeof(TileLabels) + tile->road_nodes.capacity() * sizeof(RoadNodeLabel);
  }
  return bytes;
}

}  // namespace

FieldSearch::FieldSearch(QueryContext& context, const GraphOptions& options, std::span<const Source> sources,
                         double base_cost, std::optional<Inheritance> inheritance)
    : sources_(sources),
      base_cost_(base_cost),
      inherited_(inheritance ? inheritance->snapshot : nullptr),
      lattice_(context, options, never_stops_),
      search_(lattice_, options.scale.bucket_bits()) {
  if (inherited_) {
    lattice_.inherit(inherited_->labels);
    inherited_bytes_ = bytes_of(*inherited_);
  }
  for (std::uint32_t source = 0; source < sources.size(); ++source) {
    for (const AccessEdge& edge : sources[source].end.access_edges) {
      Seed& seed = seeds_[edge.node(lattice_)];
      if (const Cost label = label_of(sources[source].cost) + edge.scaled_cost(scale()); label < seed.label) {
        seed = {.label = label, .source = source, .edge = &edge};
      }
    }
  }
  if (inheritance) {
    repair_.emplace(lattice_, *inherited_, std::move(inheritance->changed), seeds_);
  } else {
    seed_search();
  }
}

void FieldSearch::seed_search() {
  for (const auto& [node, seed] : seeds_) {
    search_.seed(node, seed.label);
  }
}

SearchStatus FieldSearch::advance(Cost limit) {
  if (repair_) {
    if (repair_->advance(search_)) {
      repair_.reset();
      seed_search();
    }
    return SearchStatus::kPaused;
  }
  const std::uint64_t before = counts().expanded;
  const SearchStatus status = search_.advance(limit, std::clamp(before / 8, kShortestSlice, kLongestSlice));
  if (counts().expanded != before) {
    latest_.reset();
    latest_bytes_ = 0;
  }
  return status;
}

Cost FieldSearch::label_of(double cost) const {
  return static_cast<Cost>(std::clamp((cost - base_cost_) / scale().to_metric(1), 0.0, double{kCostLimit}));
}

FieldSearch::Entrance FieldSearch::best_entrance(const Endpoint& end) {
  Entrance best;
  for (const AccessEdge& edge : end.access_edges) {
    const Cost label = lattice_.label(edge.node(lattice_));
    if (label != kNever && std::min(label, kCostLimit) + edge.scaled_cost(scale()) < best.label) {
      best = {std::min(label, kCostLimit) + edge.scaled_cost(scale()), &edge};
    }
  }
  return best;
}

ExtractedPath FieldSearch::extract_path(const Endpoint& end, const Entrance& entrance, double length_m) {
  lattice_.expect_tracing();
  NodeIndex node = entrance.edge->node(lattice_);
  ExtractedPath path{.cost = cost_of(entrance.label), .route = {waypoint_at(entrance.edge->road_node)}};
  Route& route = path.route;
  // The access edge is not counted, so that even the shortest route takes one arc towards the goal.
  for (double covered_m = 0; covered_m < length_m || !route.back().on_ground;) {
    if (const auto seed = seeds_.find(node);
        seed != seeds_.end() && seed->second.label == lattice_.label(node)) {
      path.source = &sources_[seed->second.source];
      attach(route, *seed->second.edge, path.source->end, EndpointRole::kGoal);
      break;
    }
    const std::optional<Neighbour> neighbour = lattice_.best_arc_into(node);
    if (!neighbour) {
      throw std::logic_error("a settled key has nothing to explain it");
    }
    const PlanePoint before = route.back().at;
    step_back(route, lattice_, std::exchange(node, neighbour->to), *neighbour);
    covered_m += distance(before, route.back().at);
  }
  attach(route, *entrance.edge, end, EndpointRole::kStart);
  return path;
}

std::shared_ptr<const Snapshot> FieldSearch::snapshot() {
  if (!latest_ && !repair_) {
    auto snapshot = std::make_shared<Snapshot>();
    snapshot->labels = lattice_.save_labels();
    for (const auto& [node, seed] : seeds_) {
      snapshot->seeds.emplace_back(*seed.edge, seed.label);
    }
    search_.queue().for_each([&](QueueEntry entry) {
      if (entry.label == lattice_.label(entry.node)) {
        const std::optional<GridIndex> index = lattice_.grid_index(entry.node);
        snapshot->waiting.push_back(
            {.grid_node = index, .road_node = index ? RoadNode{} : lattice_.road_node(entry.node)});
      }
    });
    // What it shares with the inherited labels is counted already.
    const std::size_t bytes = bytes_of(*snapshot);
    latest_bytes_ =
        std::min(bytes, bytes - std::min(bytes, inherited_bytes_) + lattice_.node_limit() * sizeof(Cost));
    latest_ = std::move(snapshot);
  }
  return latest_;
}

std::size_t FieldSearch::memory_bytes() const {
  return lattice_.memory_bytes() + search_.queue().memory_bytes() + inherited_bytes_ + latest_bytes_;
}

}  // namespace overland
