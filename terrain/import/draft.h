#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/features/features.h"
#include "terrain/gis/vector_file.h"

namespace overland {

struct DraftLine {
  FeatureIndex feature = 0;
  int storey = 0;  // OSM's `layer`: lines that cross on different ones do not meet.
  SurfaceLine points;
};

// A point that changes the lines through it: a gate in a barrier, or a ford or weight limit on a road.
struct PointRestriction {
  Geocentric position;
  std::optional<double> gate_width_m;
  Feature feature;  // A gate's id and name; or a ford, its depth, and the limit.
  std::string file;
};

// A world's vector data while it is being read.
struct Draft {
  std::vector<Feature> features;
  std::vector<std::string> type_names{"ground"};
  std::vector<DraftLine> lines;
  std::vector<PointRestriction> restrictions;
  PieceStore pieces;
  std::map<std::pair<std::string, std::string>, std::uint64_t> left_out;  // By file and reason.

  // Throws Failure if there are too many types.
  FeatureIndex add(Feature feature, const std::string& type);

 private:
  std::map<std::string, TypeIndex> types_;
};

}  // namespace overland
