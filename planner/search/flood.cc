#include "planner/search/flood.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "planner/search/snap.h"
#include "planner/search/trace.h"

namespace overland {
namespace {

// A flood needs range more than precision.
constexpr int kFloodHalvings = 6;

std::string cause_of(Ground& ground, const PlaneSegment& way, const Arc& arc) {
  if (ground.is_shut(way)) {
    return "a closed zone";
  }
  if (!ground.permissions.may_leave_lines()) {
    return "the ends of the roads that the entity may use";
  }
  if (const Outline* outline = arc.line == nullptr ? ground.scenery.obstacle(way, kImpassable) : nullptr) {
    return ground.world.features().type_names()[outline->feature->type];
  }
  if (!ground.relief.covers(lerp(way.from, way.to, 1.01))) {  // A node may lie on the very edge.
    return "the edge of the terrain";
  }
  if (arc.line != nullptr) {
    return "a road that the entity may not take";
  }
  return ground.scenery.obstacle(way, kVoid) != nullptr ? "voids in the elevation data"
                                                        : describe_refusals(ground);
}

}  // namespace

Enclosure enclosure_of(Lattice& lattice) {
  constexpr std::size_t kMostExamined = 4000;
  constexpr std::size_t kMostCauses = 5;
  Enclosure enclosure;
  std::vector<std::pair<PlaneSegment, Arc>> rim;
  lattice.for_each_rim_arc([&](NodeIndex inside, const Arc& arc) {
    const PlaneSegment way{lattice.position(inside), lattice.position(arc.to)};
    if (lattice.ground().region.contains(way.to) || !lattice.ground().relief.covers(way.to)) {
      rim.emplace_back(way, arc);
    } else {
      enclosure.meets_region_edge = true;
    }
  });
  std::map<std::string, int> counts;
  for (std::size_t i = 0; i < rim.size(); i += 1 + rim.size() / kMostExamined) {
    ++counts[cause_of(lattice.ground(), rim[i].first, rim[i].second)];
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

Flood::Flood(Ground& ground, Role role, Effort& effort)
    : effort_(effort),
      lattice_(ground,
               {.scale = CostScale(ground.typical_step().cost, kFloodHalvings),
                .sense = role == Role::kStart ? Sense::kForward : Sense::kBackward},
               effort.control()),
      search_(lattice_, lattice_.rules().scale.bucket_bits()) {}

void Flood::pour(std::span<const Link> links) {
  // Keys above all before keep the new flood out of the old.
  const Cost base =
      expanded() == 0 ? 0 : search_.queue().floor() + (Cost{1} << lattice_.rules().scale.bucket_bits());
  for (const Link& link : links) {
    search_.seed(link.node(lattice_), base + link.scaled_cost(lattice_.rules().scale));
  }
  halt_ = Halt::kPaused;
}

bool Flood::runs_dry_within(std::uint64_t expansions) {
  while (halt_ == Halt::kPaused && expanded() < expansions && !effort_.is_spent()) {
    halt_ = effort_.slice(search_, lattice_, kNever);
  }
  return halt_ == Halt::kExhausted;
}

bool Flood::has_reached(std::span<const Link> links) {
  return std::ranges::any_of(links,
                             [&](const Link& link) { return lattice_.key(link.node(lattice_)) != kNever; });
}

std::optional<PricedRoute> Flood::route_to_first(const End& end,
                                                 const std::function<bool(const Post&)>& accept) {
  pour(end.links);
  Cost offered_below = 0;
  while (halt_ == Halt::kPaused && !effort_.is_spent()) {
    const bool is_dry = runs_dry_within(2 * expanded() + 64);
    const Cost settled_below = is_dry ? kNever : search_.queue().floor();
    std::vector<NodeIndex> settled;
    for (NodeIndex node = 0; node < lattice_.node_limit(); ++node) {
      if (lattice_.key(node) >= offered_below && lattice_.key(node) < settled_below) {
        settled.push_back(node);
      }
    }
    offered_below = settled_below;
    std::ranges::stable_sort(settled, {}, [&](NodeIndex node) { return lattice_.key(node); });
    for (const NodeIndex node : settled) {
      throw_if_stopped(effort_.control());
      if (const Post post = lattice_.post(node); post.on_ground && accept(post)) {
        NodeStates states(lattice_);
        return PricedRoute{trace(states, node, node, {&end, 1}),
                           lattice_.rules().scale.to_metric(lattice_.key(node))};
      }
    }
  }
  return std::nullopt;
}

}  // namespace overland
