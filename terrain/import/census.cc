#include "terrain/import/census.h"

#include <algorithm>

namespace overland {
namespace {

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
    ++types[feature.type].count;
  }
  for (SegmentIndex i = 0; i < network.segments().size(); ++i) {
    types[features.all()[network.segments()[i].feature].type].length_m += network.length_m(i);
  }
  types.erase(types.begin());  // Open ground.
  std::ranges::sort(types, {}, &TypeReport::type);
  return types;
}

void describe_roads(const Features& features, const Network& network, RoadReport& roads) {
  for (const Feature& feature : features.all()) {
    if (feature.kind != Kind::kRoad) {
      continue;
    }
    roads.bridges += feature.level == Level::kBridge ? 1 : 0;
    roads.tunnels += feature.level == Level::kTunnel ? 1 : 0;
  }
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
