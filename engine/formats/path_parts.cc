#include "engine/formats/path_parts.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "terrain/gis/geoid.h"

namespace overland {

std::vector<NamedPath> paths_of(const v1::MakePathResponse& response) {
  std::vector<NamedPath> paths{{"Route", response.path()}};
  for (const v1::Path& alternative : response.alternatives()) {
    paths.push_back({"Alternative " + std::to_string(paths.size()), alternative});
  }
  return paths;
}

std::vector<Geodetic> line_of(const v1::Path& path) {
  std::vector<Geodetic> line;
  for (const v1::PathPoint& point : path.points()) {
    const v1::Geodetic& place = point.geodetic();
    line.push_back({place.latitude_deg(), place.longitude_deg(), place.height_m()});
  }
  if (line.size() == 1) {
    line.push_back(line.front());
  }
  return line;
}

std::vector<double> geoid_heights_m(const std::vector<Geodetic>& line) {
  std::vector<double> longitudes_deg;
  std::vector<double> latitudes_deg;
  for (const Geodetic& point : line) {
    longitudes_deg.push_back(point.longitude_deg);
    latitudes_deg.push_back(point.latitude_deg);
  }
  std::vector<double> heights_m(line.size());
  Geoid::egm96()->heights(longitudes_deg, latitudes_deg, heights_m);
  return heights_m;
}

std::vector<std::pair<std::string_view, double>> totals_of(const v1::Path& path) {
  return {{"length_m", path.length_m()},   {"duration_s", path.duration_s()},
          {"cost", path.cost()},           {"ascent_m", path.ascent_m()},
          {"descent_m", path.descent_m()}, {"steepest_grade_percent", path.steepest_grade_percent()},
          {"exposed_m", path.exposed_m()}};
}

std::string short_name(const std::string& enum_value_name) {
  return folded(enum_value_name.substr(enum_value_name.find('_') + 1));
}

std::string json_string(std::string_view text) { return nlohmann::json(valid_utf8(text)).dump(); }

}  // namespace overland
