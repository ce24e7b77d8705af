#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "terrain/geo/extent.h"

namespace overland {

struct ElevationFileReport {
  std::string path;
  std::string format;  // Such as "GeoTIFF".
  std::string crs;     // Its name.
  int columns = 0;
  int rows = 0;
  double cell_width_m = 0;
  double cell_height_m = 0;
  Extent extent;
  std::string vertical_datum;  // What its heights are taken to be above: "EGM96", "ellipsoid" or a grid.
  bool vertical_datum_assumed = false;
};

struct TypeReport {
  std::string type;
  std::uint64_t count = 0;
  double length_m = 0;  // Of its lines.
};

struct LeftOutReport {
  std::string path;
  std::string reason;  // Such as "road not built (highway=proposed)".
  std::uint64_t count = 0;
};

enum class DrivingSide : std::uint8_t { kRight, kLeft };

struct RoadReport {
  double length_m = 0;
  std::uint64_t components = 0;
  double largest_component_share = 0;  // Of the length, from 0 to 1.
  std::uint64_t bridges = 0;
  std::uint64_t tunnels = 0;
  std::uint64_t crossings_joined = 0;  // Junctions made where lines met with no shared vertex.
  std::uint64_t near_misses_joined = 0;
  std::uint64_t turn_restrictions = 0;  // As the data counts them.
  DrivingSide driving_side = DrivingSide::kRight;
  std::string driving_side_reason;  // Such as "12 of 12 roundabouts turn clockwise".
};

// What a load understood.
struct WorldReport {
  Extent extent;                               // Of the elevation.
  std::vector<ElevationFileReport> elevation;  // Finest first.
  std::vector<TypeReport> types;
  std::vector<LeftOutReport> left_out;
  std::vector<LeftOutReport> repairs;  // Features that were incomplete, and how they were mended.
  RoadReport roads;
  std::vector<std::string> warnings;  // Sentences, each naming its file.
};

}  // namespace overland
