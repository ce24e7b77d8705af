#include "engine/formats/route_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "terrain/geo/coordinates.h"
#include "terrain/gis/geoid.h"

namespace overland {
namespace {

using Line = std::vector<Geodetic>;

constexpr std::string_view kXmlHead = R"(<?xml version="1.0" encoding="UTF-8"?>)";

// The path's points, and at least two of them, since every format needs two for a line.
Line line_of(const v1::Path& path) {
  Line line;
  for (const v1::PathPoint& point : path.points()) {
    const v1::Geodetic& place = point.geodetic();
    line.push_back({place.latitude_deg(), place.longitude_deg(), place.height_m()});
  }
  if (line.size() == 1) {
    line.push_back(line.front());
  }
  return line;
}

std::vector<double> geoid_heights_m(const Line& line) {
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

std::vector<Line> cut_at_longitude_180(const Line& line) {
  std::vector<Line> parts(1);
  Geodetic from = line.front();
  for (const Geodetic& to : line) {
    if (std::abs(to.longitude_deg - from.longitude_deg) > 180) {
      const double edge_deg = std::copysign(180, from.longitude_deg);
      const double span_deg = to.longitude_deg + 2 * edge_deg - from.longitude_deg;
      const double share = span_deg == 0 ? 0 : (edge_deg - from.longitude_deg) / span_deg;
      const double latitude_deg = std::lerp(from.latitude_deg, to.latitude_deg, share);
      const double height_m = std::lerp(from.height_m, to.height_m, share);
      parts.back().push_back({latitude_deg, edge_deg, height_m});
      parts.push_back({{latitude_deg, -edge_deg, height_m}});
    }
    parts.back().push_back(to);
    from = to;
  }
  return parts;
}

std::vector<std::pair<std::string_view, double>> totals_of(const v1::Path& path) {
  return {{"length_m", path.length_m()},   {"duration_s", path.duration_s()},
          {"cost", path.cost()},           {"ascent_m", path.ascent_m()},
          {"descent_m", path.descent_m()}, {"steepest_grade_percent", path.steepest_grade_percent()}};
}

// RFC 7946: heights are above the ellipsoid, and a line is cut at longitude 180.
std::string to_geojson(const v1::MakePathResponse& response) {
  std::vector<std::string> parts;
  for (const Line& part : cut_at_longitude_180(line_of(response.path()))) {
    std::vector<std::string> points;
    for (const Geodetic& point : part) {
      points.push_back(
          fmt::format("[{:.8f},{:.8f},{:.3f}]", point.longitude_deg, point.latitude_deg, point.height_m));
    }
    parts.push_back(fmt::format("[{}]", fmt::join(points, ",")));
  }
  const std::string geometry =
      parts.size() == 1
          ? fmt::format(R"({{"type":"LineString","coordinates":{}}})", parts.front())
          : fmt::format(R"({{"type":"MultiLineString","coordinates":[{}]}})", fmt::join(parts, ","));
  std::string properties = fmt::format(R"("outcome":"{}")", v1::Outcome_Name(response.outcome()));
  for (const auto& [name, value] : totals_of(response.path())) {
    properties += fmt::format(R"(,"{}":{:.3f})", name, value);
  }
  return fmt::format(
      R"({{"type":"FeatureCollection","features":[{{"type":"Feature","properties":{{{}}},"geometry":{}}}]}})"
      "\n",
      properties, geometry);
}

// GPX 1.1: elevations are above sea level, and longitudes are less than 180.
std::string to_gpx(const v1::MakePathResponse& response) {
  const Line line = line_of(response.path());
  const std::vector<double> geoid_m = geoid_heights_m(line);
  std::string points;
  for (std::size_t i = 0; i < line.size(); ++i) {
    points += fmt::format(
        R"(      <trkpt lat="{:.8f}" lon="{:.8f}"><ele>{:.3f}</ele><geoidheight>{:.3f}</geoidheight></trkpt>)"
        "\n",
        line[i].latitude_deg, line[i].longitude_deg > 180 - 1e-8 ? -180 : line[i].longitude_deg,
        line[i].height_m - geoid_m[i], geoid_m[i]);
  }
  return fmt::format(R"({}
<gpx version="1.1" creator="Overland" xmlns="http://www.topografix.com/GPX/1/1">
  <trk>
    <name>Route</name>
    <desc>{:.0f} m in {:.0f} s</desc>
    <trkseg>
{}    </trkseg>
  </trk>
</gpx>
)",
                     kXmlHead, response.path().length_m(), response.path().duration_s(), points);
}

// KML 2.2: absolute altitudes are above the EGM96 geoid.
std::string to_kml(const v1::MakePathResponse& response) {
  const Line line = line_of(response.path());
  const std::vector<double> geoid_m = geoid_heights_m(line);
  std::string points;
  for (std::size_t i = 0; i < line.size(); ++i) {
    points += fmt::format("          {:.8f},{:.8f},{:.3f}\n", line[i].longitude_deg, line[i].latitude_deg,
                          line[i].height_m - geoid_m[i]);
  }
  std::string totals;
  for (const auto& [name, value] : totals_of(response.path())) {
    totals += fmt::format("        <Data name=\"{}\"><value>{:.3f}</value></Data>\n", name, value);
  }
  return fmt::format(R"({}
<kml xmlns="http://www.opengis.net/kml/2.2">
  <Document>
    <Placemark>
      <name>Route</name>
      <Style><LineStyle><color>ffeb6325</color><width>4</width></LineStyle></Style>
      <ExtendedData>
{}      </ExtendedData>
      <LineString>
        <altitudeMode>absolute</altitudeMode>
        <coordinates>
{}        </coordinates>
      </LineString>
    </Placemark>
  </Document>
</kml>
)",
                     kXmlHead, totals, points);
}

// A row for each point. The name of the column of WKT lets GDAL find the geometry and CRS with no other file.
std::string to_csv(const v1::MakePathResponse& response) {
  const Line line = line_of(response.path());
  const std::vector<double> geoid_m = geoid_heights_m(line);
  std::string text =
      "latitude_deg,longitude_deg,height_m,egm96_height_m,geocentric_x,geocentric_y,geocentric_z,distance_m,"
      "time_s,speed_mps,heading_deg,pitch_deg,roll_deg,way,tight_turn,escaping,_WKT_EPSG_4979,reversing\n";
  for (int i = 0; i < response.path().points_size(); ++i) {
    const v1::PathPoint& point = response.path().points(i);
    const auto [latitude_deg, longitude_deg, height_m] = line[i];
    const std::array measures{height_m,
                              height_m - geoid_m[i],
                              point.geocentric().x(),
                              point.geocentric().y(),
                              point.geocentric().z(),
                              point.distance_m(),
                              point.time_s(),
                              point.speed_mps(),
                              point.heading_deg(),
                              point.pitch_deg(),
                              point.roll_deg()};
    text += fmt::format("{0:.8f},{1:.8f},{2:.3f},{3},{4:d},{5:d},POINT Z ({1:.8f} {0:.8f} {6:.3f}),{7:d}\n",
                        latitude_deg, longitude_deg, fmt::join(measures, ","),
                        short_name(v1::Way_Name(point.way())), point.tight_turn(), point.escaping(), height_m,
                        point.reversing());
  }
  return text;
}

constexpr std::array<RouteFormat, 5> kFormats{{{".geojson", "application/geo+json", to_geojson},
                                               {".json", "application/geo+json", to_geojson},
                                               {".gpx", "application/gpx+xml", to_gpx},
                                               {".kml", "application/vnd.google-earth.kml+xml", to_kml},
                                               {".csv", "text/csv", to_csv}}};

}  // namespace

const RouteFormat* find_route_format(const std::filesystem::path& file) {
  const auto* found = std::ranges::find(kFormats, folded(file.extension().string()), &RouteFormat::ending);
  return found == kFormats.end() ? nullptr : found;
}

const RouteFormat& route_format_for(const std::filesystem::path& file) {
  const RouteFormat* found = find_route_format(file);
  if (found == nullptr) {
    throw Failure(
        ErrorKind::kBadInput,
        fmt::format("{}: no format has this ending; give .geojson, .gpx, .kml or .csv", file.string()));
  }
  return *found;
}

std::string short_name(const std::string& enum_value_name) {
  return folded(enum_value_name.substr(enum_value_name.find('_') + 1));
}

}  // namespace overland
