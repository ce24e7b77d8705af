#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace overland {

// Degrees. East is less than west where the extent crosses longitude 180.
struct Extent {
  double south_deg = 0;
  double west_deg = 0;
  double north_deg = 0;
  double east_deg = 0;

  double width_deg() const { return east_deg - west_deg + (east_deg < west_deg ? 360 : 0); }

  bool contains(double latitude_deg, double longitude_deg) const {
    const bool within = west_deg <= east_deg ? longitude_deg >= west_deg && longitude_deg <= east_deg
                                             : longitude_deg >= west_deg || longitude_deg <= east_deg;
    return within && latitude_deg >= south_deg && latitude_deg <= north_deg;
  }
};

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

struct RoadReport {
  double length_m = 0;
  std::uint64_t components = 0;
  double largest_component_share = 0;  // Of the length, from 0 to 1.
  std::uint64_t bridges = 0;
  std::uint64_t tunnels = 0;
  std::uint64_t crossings_joined = 0;  // Junctions made where lines met with no shared vertex.
  std::uint64_t near_misses_joined = 0;
};

// What a load understood.
struct WorldReport {
  Extent extent;                               // Of the elevation.
  std::vector<ElevationFileReport> elevation;  // Finest first.
  std::vector<TypeReport> types;
  std::vector<LeftOutReport> left_out;
  RoadReport roads;
  std::vector<std::string> warnings;  // Sentences, each naming its file.
};

// What only reading every cell can tell.
struct ElevationSurvey {
  std::uint64_t cells = 0;
  std::uint64_t void_cells = 0;
  std::optional<double> lowest_m;  // Above each file's own datum. Empty if all is void.
  std::optional<double> highest_m;
  bool sampled = false;  // The world is large, and these figures are of evenly spread parts of it.
};

}  // namespace overland
