#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/features/features.h"
#include "terrain/gis/vector_file.h"

namespace overland {

struct DraftLine {
  FeatureIndex feature = 0;
  int layer = 0;  // OSM's `layer`: lines that cross on different ones do not meet.
  SurfaceLine points;
};

// Something that changes the lines under it: a gate in a fence, a bollard or ford on a road, or a bridge that
// is drawn apart from the road that it carries.
struct LineModifier {
  SurfaceLine shape;     // A point, or a line.
  double reach_m = 0;    // A line this near is under it.
  double gap_m = 0;      // How much of a barrier a point takes away.
  double section_m = 0;  // How much of a road a point applies to.
  Feature feature;       // What it gives to the road or railway.
  std::string own_type;  // What a line is where nothing lies under it. Empty: it is left out.
  std::string file;
};

// A turn restriction in terms of the source's features.
struct DraftTurn {
  std::vector<std::string> ways;      // The ids of the road in, any via ways, and the road out.
  std::vector<Geocentric> junctions;  // Where each of those meets the next.
  std::array<bool, kAccessModes.size()> modes{};
  std::string id;
  std::string rule;
  std::string file;
};

using CountsByFileAndReason = std::map<std::pair<std::string, std::string>, std::uint64_t>;

// A world's vector data while it is being read.
struct Draft {
  std::vector<Feature> features;
  std::vector<std::string> type_names{"ground"};
  std::vector<DraftLine> lines;
  std::vector<LineModifier> modifiers;
  std::vector<DraftTurn> turns;
  std::vector<Geocentric> true_dead_ends;  // Never joined to a line nearby: the map is cut there, or says so.
  PieceStore pieces;
  CountsByFileAndReason left_out;
  CountsByFileAndReason repairs;

  // These two throw Failure if there are too many types.
  TypeIndex add_type(const std::string& type);
  FeatureIndex add(Feature feature, const std::string& type);

 private:
  struct ByValue {
    bool operator()(const auto& a, const auto& b) const { return *a < *b; }
  };

  std::map<std::string, TypeIndex> types_;
  std::set<std::shared_ptr<const RoadAttributes>, ByValue> road_attributes_;
};

}  // namespace overland
