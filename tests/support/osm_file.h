// A landscape's shapes as OpenStreetMap XML, for what no other format holds.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/grid.h"
#include "tests/support/shapes.h"

namespace overland::test {

struct Restriction {
  Tags tags;
  int from_way = 0;
  int to_way = 0;
  PlanePoint via_node;  // Unless there are via ways.
  std::vector<int> via_ways;
};

struct OsmExtras {
  std::vector<std::pair<PlanePoint, Tags>> nodes;
  std::vector<Restriction> restrictions;
  std::optional<PlaneBox> bounds;
};

// Shapes share a node where they share a place.
std::string osm_text(const Ground& ground, const std::vector<Shape>& shapes, const OsmExtras& extras);

}  // namespace overland::test
