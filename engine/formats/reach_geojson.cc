#include "engine/formats/reach_geojson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// Longitudes run on past 180 degrees, so that a ring across that line stays whole.
std::string ring_json(const v1::Ring& ring, double near_longitude_deg) {
  std::vector<std::string> points;
  for (const v1::Position& point : ring.points()) {
    points.push_back(fmt::format(
        "[{:.7f},{:.7f}]",
        near_longitude_deg + std::remainder(point.geodetic().longitude_deg() - near_longitude_deg, 360),
        point.geodetic().latitude_deg()));
  }
  return fmt::format("[{}]", fmt::join(points, ","));
}

std::string reach_json(const v1::Reach& reach) {
  std::vector<std::string> polygons;
  for (const v1::Polygon& polygon : reach.polygons()) {
    const double longitude_deg = polygon.outer().points(0).geodetic().longitude_deg();
    std::vector<std::string> rings{ring_json(polygon.outer(), longitude_deg)};
    for (const v1::Ring& hole : polygon.holes()) {
      rings.push_back(ring_json(hole, longitude_deg));
    }
    polygons.push_back(fmt::format("[{}]", fmt::join(rings, ",")));
  }
  return fmt::format(R"({{"type":"Feature","properties":{{"time_s":{},"area_m2":{:.0f}}},)"
                     R"("geometry":{{"type":"MultiPolygon","coordinates":[{}]}}}})",
                     reach.time_s(), reach.area_m2(), fmt::join(polygons, ","));
}

}  // namespace

std::string geojson_of(std::vector<v1::Reach> reaches) {
  std::ranges::stable_sort(reaches, std::greater(), &v1::Reach::time_s);
  std::vector<std::string> features(reaches.size());
  std::ranges::transform(reaches, features.begin(), reach_json);
  return fmt::format("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n",
                     fmt::join(features, ",\n"));
}

}  // namespace overland
