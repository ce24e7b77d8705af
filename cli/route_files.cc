#include "cli/route_files.h"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "cli/flags.h"
#include "terrain/text.h"

namespace overland {
namespace {

std::string coordinates_of(double longitude_deg, double latitude_deg, double height_m) {
  return fmt::format("[{:.8f},{:.8f},{:.3f}]", longitude_deg, latitude_deg, height_m);
}

// RFC 7946: heights are above the ellipsoid, a line has two points at least, and it is cut at longitude 180.
std::string geometry_of(const v1::Path& path) {
  std::vector<std::vector<std::string>> lines(1);
  const v1::Geodetic* from = &path.points(0).geodetic();
  for (const v1::PathPoint& point : path.points()) {
    const v1::Geodetic& to = point.geodetic();
    if (std::abs(to.longitude_deg() - from->longitude_deg()) > 180) {
      const double edge = std::copysign(180, from->longitude_deg());
      const double span = to.longitude_deg() + 2 * edge - from->longitude_deg();
      const double share = span == 0 ? 0 : (edge - from->longitude_deg()) / span;
      const double latitude_deg = std::lerp(from->latitude_deg(), to.latitude_deg(), share);
      const double height_m = std::lerp(from->height_m(), to.height_m(), share);
      lines.back().push_back(coordinates_of(edge, latitude_deg, height_m));
      lines.push_back({coordinates_of(-edge, latitude_deg, height_m)});
    }
    lines.back().push_back(coordinates_of(to.longitude_deg(), to.latitude_deg(), to.height_m()));
    from = &to;
  }
  if (path.points_size() == 1) {
    lines.back().push_back(lines.back().back());
  }
  std::vector<std::string> texts;
  for (const auto& line : lines) {
    texts.push_back(fmt::format("[{}]", fmt::join(line, ",")));
  }
  return texts.size() == 1
             ? fmt::format(R"({{"type":"LineString","coordinates":{}}})", texts[0])
             : fmt::format(R"({{"type":"MultiLineString","coordinates":[{}]}})", fmt::join(texts, ","));
}

std::string to_geojson(const v1::MakePathResponse& response) {
  const v1::Path& path = response.path();
  const std::string properties = fmt::format(
      R"({{"outcome":"{}","length_m":{:.2f},"duration_s":{:.2f},"cost":{:.3f},"ascent_m":{:.2f},"descent_m":{:.2f}}})",
      v1::Outcome_Name(response.outcome()), path.length_m(), path.duration_s(), path.cost(), path.ascent_m(),
      path.descent_m());
  return fmt::format(
      R"({{"type":"FeatureCollection","features":[{{"type":"Feature","properties":{},"geometry":{}}}]}})"
      "\n",
      properties, geometry_of(path));
}

}  // namespace

RouteFormat route_format_for(const std::filesystem::path& file) {
  const std::string ending = folded(file.extension().string());
  if (ending != ".geojson" && ending != ".json") {
    fail_usage(
        fmt::format("{}: no format has this ending; give a name that ends in .geojson", file.string()));
  }
  return to_geojson;
}

}  // namespace overland
