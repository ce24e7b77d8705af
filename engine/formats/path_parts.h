// What the writers of every file format read from a path.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "overland/v1/plan.pb.h"
#include "terrain/geo/coordinates.h"

namespace overland {

// One of several paths in a file.
struct NamedPath {
  std::string name;  // Any UTF-8 text. It need not be unique.
  v1::Path path;
};

// A response's path as "Route", and then its alternatives as "Alternative 1" and so on.
std::vector<NamedPath> paths_of(const v1::MakePathResponse& response);

// The path's points. A single one is given twice, since every format needs two for a line.
std::vector<Geodetic> line_of(const v1::Path& path);

// The EGM96 geoid's height above the ellipsoid at each point. Throws Failure if its grid is missing.
std::vector<double> geoid_heights_m(const std::vector<Geodetic>& line);

// Length, duration and the like, by the names of their fields.
std::vector<std::pair<std::string_view, double>> totals_of(const v1::Path& path);

// "WAY_OFF_ROAD" gives "off_road".
std::string short_name(const std::string& enum_value_name);

// The text as a JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace overland
