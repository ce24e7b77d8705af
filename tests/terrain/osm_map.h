// An OpenStreetMap file for tests, drawn in the metres of files.h.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/terrain/files.h"

namespace overland::test {

using Places = std::vector<PlanePoint>;

// A closed, anticlockwise ring.
Places rectangle(double west, double south, double east, double north);

// Tags are written "key=value key=value". Objects are numbered from 1, and ways share a node where they share
// a place.
struct OsmMap {
  struct Node {
    PlanePoint place;
    std::string tags;
  };
  struct Way {
    std::vector<int> nodes;
    std::string tags;
  };
  struct Member {
    int id = 0;
    std::string role;
    std::string type = "way";
  };
  struct Relation {
    std::vector<Member> members;
    std::string tags;
  };

  std::map<int, Node> nodes;
  std::map<int, Way> ways;
  std::map<int, Relation> relations;
  std::optional<PlaneBox> bounds;
  std::map<std::pair<double, double>, int> node_ids;

  int node(PlanePoint place, std::string_view tags = {});
  int way(const Places& places, std::string_view tags = {});
  int relation(std::vector<Member> members, std::string_view tags);

  // Keeps the ways that have a node in the box, and the relations that have one of those. Nodes outside it
  // are kept only with `complete_ways`.
  OsmMap cut(const PlaneBox& box, bool complete_ways = false) const;

  // One for each object, in the usual order.
  std::vector<std::string> elements() const;
  std::string xml(const std::vector<std::string>& objects) const;
  std::string xml() const { return xml(elements()); }

  // On flat ground a kilometre across, unless other ground is given.
  WorldPtr world(const Dem& dem = {}) const;
};

WorldPtr world_of_osm(const std::string& xml, const Dem& dem = {});

}  // namespace overland::test
