#include "terrain/import/census.h"

#include <algorithm>
#include <set>

namespace overland {
namespace {

bool is_section(const Feature& feature) { return !feature.road().section_ids.empty(); }

// The sections of a bridge are one bridge.
std::size_t count_roads_at(Level level, const Features& features) {
  std::set<std::string_view> ids;
  for (const Feature& feature : features.all()) {
    if (feature.kind == Kind::kRoad && feature.level == level && !feature.is_ferry()) {
      ids.insert(feature.id);
    }
  }
  return ids.size();
}

double component_length_m(const Network& network, VertexIndex start, std::vector<bool>& seen) {
  double length_m = 0;
  std::vector<VertexIndex> waiting{start};
  seen[start] = true;
  while (!waiting.empty()) {
    const VertexIndex vertex = waiting.back();
    waiting.pop_back();
    for (const SegmentIndex segment : network.segments_at(vertex)) {
      length_m += network.length_m(segment) / 2;
      const VertexIndex other = network.other_end(segment, vertex);
      if (!seen[other]) {
        waiting.push_back(other);
      }
      seen[other] = true;
    }
  }
  return length_m;
}

}  // namespace

std::vector<TypeReport> count_types(const Features& features, const Network& network) {
  std::vector<TypeReport> types;
  for (const std::string& name : features.type_names()) {
    types.push_back({.type = name});
  }
  for (const Feature& feature : features.all()) {
    types[feature.type].count += is_section(feature) ? 0 : 1;
  }
  for (SegmentIndex i = 0; i < network.segments().size(); ++i) {
    types[features.all()[network.segments()[i].feature].type].length_m += network.length_m(i);
  }
  std::erase_if(types, [](const TypeReport& type) { return type.count == 0; });
  std::ranges::sort(types, {}, &TypeReport::type);
  return types;
}

void describe_roads(const Features& features, const Network& network, std::span<const TurnRestriction> turns,
                    RoadReport& roads) {
  roads.bridges = count_roads_at(Level::kBridge, features);
  roads.tunnels = count_roads_at(Level::kTunnel, features);
  std::set<std::string_view> turn_ids;
  for (const TurnRestriction& turn : turns) {
    turn_ids.insert(turn.id);
  }
  roads.turn_restrictions = turn_ids.size();
  std::vector<bool> seen(network.vertices().size(), false);
  double largest_m = 0;
  for (const Segment& segment : network.segments()) {
    if (seen[segment.from] || features.all()[segment.feature].kind != Kind::kRoad) {
      continue;
    }
    const double length_m = component_length_m(network, segment.from, seen);
    ++roads.components;
    roads.length_m += length_m;
    largest_m = std::max(largest_m, length_m);
  }
  if (roads.components > 0) {
    roads.largest_component_share = largest_m / roads.length_m;
  }
}

}  // namespace overland
