#include "planner/fields/growth.h"

#include <stdexcept>

#include "planner/search/trace.h"

namespace overland {
namespace {

constexpr std::uint64_t kShortestSlice = 64;
constexpr std::uint64_t kLongestSlice = 2048;

std::size_t bytes_of(const Snapshot& snapshot) {
  std::size_t bytes = (snapshot.seeds.size() + snapshot.waiting.size()) * sizeof(Link);
  for (const auto& [index, tile] : snapshot.keys) {
    bytes += sizeof(TileKeys) + tile->posts.capacity() * sizeof(PostKey);
  }
  return bytes;
}

}  // namespace

Growth::Growth(Ground& ground, const LatticeRules& rules, std::span<const Source> sources, double base_cost,
               std::optional<Inheritance> inheritance)
    : sources_(sources),
      base_cost_(base_cost),
      inherited_(inheritance ? inheritance->snapshot : nullptr),
      lattice_(ground, rules, never_stops_),
      search_(lattice_, rules.scale.bucket_bits()) {
  if (inherited_) {
    lattice_.inherit(inherited_->keys);
    inherited_bytes_ = bytes_of(*inherited_);
  }
  for (std::uint32_t source = 0; source < sources.size(); ++source) {
    for (const Link& link : sources[source].end.links) {
      Seed& seed = seeds_[link.node(lattice_)];
      if (const Cost key = key_of(sources[source].cost) + link.scaled_cost(scale()); key < seed.key) {
        seed = {.key = key, .source = source, .link = &link};
      }
    }
  }
  if (inheritance) {
    repair_.emplace(lattice_, *inherited_, std::move(inheritance->changed), seeds_);
  } else {
    sow();
  }
}

void Growth::sow() {
  for (const auto& [node, seed] : seeds_) {
    search_.seed(node, seed.key);
  }
}

Halt Growth::advance(Cost limit) {
  if (repair_) {
    if (repair_->advance(search_)) {
      repair_.reset();
      sow();
    }
    return Halt::kPaused;
  }
  const std::uint64_t before = counts().expanded;
  const Halt halt = search_.advance(limit, std::clamp(before / 8, kShortestSlice, kLongestSlice));
  if (counts().expanded != before) {
    latest_.reset();
    latest_bytes_ = 0;
  }
  return halt;
}

Cost Growth::key_of(double cost) const {
  return static_cast<Cost>(std::clamp((cost - base_cost_) / scale().to_metric(1), 0.0, double{kCostLimit}));
}

Growth::Entrance Growth::best_entrance(const End& end) {
  Entrance best;
  for (const Link& link : end.links) {
    const Cost key = lattice_.key(link.node(lattice_));
    if (key != kNever && std::min(key, kCostLimit) + link.scaled_cost(scale()) < best.key) {
      best = {std::min(key, kCostLimit) + link.scaled_cost(scale()), &link};
    }
  }
  return best;
}

Descent Growth::descend(const End& end, const Entrance& entrance, double length_m) {
  lattice_.expect_tracing();
  NodeIndex node = entrance.link->node(lattice_);
  Descent descent{.cost = cost_of(entrance.key), .route = {waypoint_at(entrance.link->post)}};
  Route& route = descent.route;
  // The link is not counted, so that even the shortest descent takes a step down the field.
  for (double covered_m = 0; covered_m < length_m || !route.back().on_ground;) {
    if (const auto seed = seeds_.find(node); seed != seeds_.end() && seed->second.key == lattice_.key(node)) {
      descent.source = &sources_[seed->second.source];
      attach(route, *seed->second.link, descent.source->end, Role::kGoal);
      break;
    }
    const std::optional<Arc> arc = lattice_.best_arc_into(node);
    if (!arc) {
      throw std::logic_error("a settled key has nothing to explain it");
    }
    node = arc->to;
    route.back().line = arc->line;
    route.back().grade = arc->grade;
    route.push_back(waypoint_at(lattice_.post(node)));
    covered_m += distance(route[route.size() - 2].at, route.back().at);
  }
  attach(route, *entrance.link, end, Role::kStart);
  return descent;
}

std::shared_ptr<const Snapshot> Growth::snapshot() {
  if (!latest_ && !repair_) {
    auto snapshot = std::make_shared<Snapshot>();
    snapshot->keys = lattice_.save_keys();
    for (const auto& [node, seed] : seeds_) {
      snapshot->seeds.emplace_back(*seed.link, seed.key);
    }
    search_.queue().for_each([&](Entry entry) {
      if (entry.key == lattice_.key(entry.node)) {
        const std::optional<GridIndex> index = lattice_.grid_index(entry.node);
        snapshot->waiting.push_back({.grid_node = index, .post = index ? Post{} : lattice_.post(entry.node)});
      }
    });
    // What it shares with the inherited keys is counted already.
    const std::size_t bytes = bytes_of(*snapshot);
    latest_bytes_ =
        std::min(bytes, bytes - std::min(bytes, inherited_bytes_) + lattice_.node_limit() * sizeof(Cost));
    latest_ = std::move(snapshot);
  }
  return latest_;
}

std::size_t Growth::memory_bytes() const {
  return lattice_.memory_bytes() + search_.queue().memory_bytes() + inherited_bytes_ + latest_bytes_;
}

}  // namespace overland
