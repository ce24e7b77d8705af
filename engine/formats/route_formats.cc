#include "engine/formats/route_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "engine/formats/path_csv.h"
#include "engine/formats/path_czml.h"
#include "engine/formats/path_geojson.h"

namespace overland {
namespace {

constexpr std::string_view kXmlHead = R"(<?xml version="1.0" encoding="UTF-8"?>)";

// GPX 1.1: elevations are above sea level, and longitudes are less than 180.
std::string gpx_track(const std::string& name, const v1::Path& path) {
  const std::vector<Geodetic> line = line_of(path);
  const std::vector<double> geoid_m = geoid_heights_m(line);
  std::string points;
  for (std::size_t i = 0; i < line.size(); ++i) {
    points += fmt::format(
        R"(      <trkpt lat="{:.8f}" lon="{:.8f}"><ele>{:.3f}</ele><geoidheight>{:.3f}</geoidheight></trkpt>)"
        "\n",
        line[i].latitude_deg, line[i].longitude_deg > 180 - 1e-8 ? -180 : line[i].longitude_deg,
        line[i].height_m - geoid_m[i], geoid_m[i]);
  }
  return fmt::format(R"(  <trk>
    <name>{}</name>
    <desc>{:.0f} m in {:.0f} s</desc>
    <trkseg>
{}    </trkseg>
  </trk>
)",
                     name, path.length_m(), path.duration_s(), points);
}

std::string to_gpx(const v1::MakePathResponse& response) {
  std::string tracks;
  for (const auto& [name, path] : paths_of(response)) {
    tracks += gpx_track(name, path);
  }
  return fmt::format(R"({}
<gpx version="1.1" creator="Overland" xmlns="http://www.topografix.com/GPX/1/1">
{}</gpx>
)",
                     kXmlHead, tracks);
}

// KML 2.2: absolute altitudes are above the EGM96 geoid.
std::string kml_placemark(const std::string& name, const v1::Path& path) {
  const std::vector<Geodetic> line = line_of(path);
  const std::vector<double> geoid_m = geoid_heights_m(line);
  std::string points;
  for (std::size_t i = 0; i < line.size(); ++i) {
    points += fmt::format("          {:.8f},{:.8f},{:.3f}\n", line[i].longitude_deg, line[i].latitude_deg,
                          line[i].height_m - geoid_m[i]);
  }
  std::string totals;
  for (const auto& [total, value] : totals_of(path)) {
    totals += fmt::format("        <Data name=\"{}\"><value>{:.3f}</value></Data>\n", total, value);
  }
  return fmt::format(R"(    <Placemark>
      <name>{}</name>
      <Style><LineStyle><color>ffeb6325</color><width>4</width></LineStyle></Style>
      <ExtendedData>
{}      </ExtendedData>
      <LineString>
        <altitudeMode>absolute</altitudeMode>
        <coordinates>
{}        </coordinates>
      </LineString>
    </Placemark>
)",
                     name, totals, points);
}

std::string to_kml(const v1::MakePathResponse& response) {
  std::string placemarks;
  for (const auto& [name, path] : paths_of(response)) {
    placemarks += kml_placemark(name, path);
  }
  return fmt::format(R"({}
<kml xmlns="http://www.opengis.net/kml/2.2">
  <Document>
{}  </Document>
</kml>
)",
                     kXmlHead, placemarks);
}

std::string to_csv(const v1::MakePathResponse& response) {
  return response.alternatives().empty() ? csv_of(response.path()) : csv_of(paths_of(response));
}

std::string to_czml(const v1::MakePathResponse& response) { return czml_of(paths_of(response)); }

constexpr std::array<RouteFormat, 6> kFormats{{{".geojson", "application/geo+json", geojson_of},
                                               {".json", "application/geo+json", geojson_of},
                                               {".gpx", "application/gpx+xml", to_gpx},
                                               {".kml", "application/vnd.google-earth.kml+xml", to_kml},
                                               {".csv", "text/csv", to_csv},
                                               {".czml", "application/json", to_czml}}};

constexpr std::array<PathsFormat, 4> kPathsFormats{
    {{".geojson", geojson_of}, {".json", geojson_of}, {".csv", csv_of}, {".czml", czml_of}}};

template <class Format, std::size_t Count>
const Format* find_format(const std::array<Format, Count>& formats, const std::filesystem::path& file) {
  const auto* found = std::ranges::find(formats, folded(file.extension().string()), &Format::ending);
  return found == formats.end() ? nullptr : found;
}

Failure unknown_ending(const std::filesystem::path& file, std::string_view endings) {
  return {ErrorKind::kBadInput,
          fmt::format("{}: no format has this ending; give {}", file.string(), endings)};
}

}  // namespace

const RouteFormat* find_route_format(const std::filesystem::path& file) {
  return find_format(kFormats, file);
}

const RouteFormat& route_format_for(const std::filesystem::path& file) {
  const RouteFormat* found = find_route_format(file);
  if (found == nullptr) {
    throw unknown_ending(file, ".czml, .geojson, .gpx, .kml or .csv");
  }
  return *found;
}

const PathsFormat& paths_format_for(const std::filesystem::path& file) {
  const PathsFormat* found = find_format(kPathsFormats, file);
  if (found == nullptr) {
    throw unknown_ending(file, ".czml, .geojson or .csv");
  }
  return *found;
}

}  // namespace overland
