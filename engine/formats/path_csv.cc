#include "engine/formats/path_csv.h"

#include <fmt/format.h>

#include <array>
#include <iterator>

#include "base/text.h"

namespace overland {
namespace {

// The name of the column of WKT lets GDAL find the geometry and CRS with no other file.
constexpr std::string_view kPointColumns =
    "latitude_deg,longitude_deg,height_m,egm96_height_m,geocentric_x,geocentric_y,geocentric_z,distance_m,"
    "time_s,speed_mps,heading_deg,pitch_deg,roll_deg,way,tight_turn,escaping,_WKT_EPSG_4979,reversing,"
    "exposed\n";

void add_point_cells(const v1::PathPoint& point, double geoid_m, std::string& text) {
  const v1::Geodetic& place = point.geodetic();
  const std::array measures{
      place.height_m(),       place.height_m() - geoid_m, point.geocentric().x(), point.geocentric().y(),
      point.geocentric().z(), point.distance_m(),         point.time_s(),         point.speed_mps(),
      point.heading_deg(),    point.pitch_deg(),          point.roll_deg()};
  fmt::format_to(std::back_inserter(text),
                 "{0:.8f},{1:.8f},{2:.3f},{3},{4:d},{5:d},POINT Z ({1:.8f} {0:.8f} {6:.3f}),{7:d},{8:d}\n",
                 place.latitude_deg(), place.longitude_deg(), fmt::join(measures, ","),
                 short_name(v1::Way_Name(point.way())), point.tight_turn(), point.escaping(),
                 place.height_m(), point.reversing(), point.exposed());
}

// Quoted as RFC 4180 says.
std::string text_cell(std::string_view text) {
  const bool like_formula = trimmed(text).find_first_of("=+-@") == 0;
  std::string cell = like_formula ? "\"'" : "\"";
  for (const char c : text) {
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

}  // namespace

std::string csv_of(const v1::Path& path) {
  const std::vector<double> geoid_m = geoid_heights_m(line_of(path));
  std::string text(kPointColumns);
  for (int i = 0; i < path.points_size(); ++i) {
    add_point_cells(path.points(i), geoid_m[i], text);
  }
  return text;
}

std::string csv_of(std::span<const NamedPath> paths) {
  std::string text = fmt::format("name,clock_s,{}", kPointColumns);
  for (const auto& [name, path] : paths) {
    const std::vector<double> geoid_m = geoid_heights_m(line_of(path));
    const std::string name_cell = text_cell(name);
    for (int i = 0; i < path.points_size(); ++i) {
      text += fmt::format("{},{:.3f},", name_cell, path.depart_at_s() + path.points(i).time_s());
      add_point_cells(path.points(i), geoid_m[i], text);
    }
  }
  return text;
}

}  // namespace overland
