#include "engine/formats/reach_geojson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "terrain/gis/areas.h"

namespace overland {
namespace {

// Points here are longitude and latitude. Longitudes run on past 180 degrees, so that no edge jumps.
Ring unwrapped(const v1::Ring& ring) {
  Ring points;
  for (const v1::Position& point : ring.points()) {
    const double longitude_deg = point.geodetic().longitude_deg();
    const double turns = points.empty() ? 0 : std::round((points.back().x - longitude_deg) / 360);
    points.push_back({longitude_deg + 360 * turns, point.geodetic().latitude_deg()});
  }
  return points;
}

bool crosses_longitude_180(const Ring& ring) {
  return std::ranges::any_of(ring, [](PlanePoint point) { return std::abs(point.x) > 180; });
}

// What a ring holds, as polygons that lie between longitudes -180 and 180.
Polygons inside_of(Ring ring, const AreaMaker& maker) {
  if (std::abs(ring.front().x - ring.back().x) > 180) {  // It goes round a pole.
    const double pole_deg = std::copysign(90, ring.front().y);
    ring.insert(ring.end(), {{ring.back().x, pole_deg}, {ring.front().x, pole_deg}, ring.front()});
  }
  const Polygons earth{{{{-180, -90}, {180, -90}, {180, 90}, {-180, 90}, {-180, -90}}}};
  Polygons parts;
  for (const double shift_deg : {-360, 0, 360}) {
    Ring shifted = ring;
    for (PlanePoint& point : shifted) {
      point.x += shift_deg;
    }
    const Polygons part = maker.combined(maker.repaired({{shifted}}), SetOperation::kIntersection, earth);
    parts = maker.combined(parts, SetOperation::kUnion, part);
  }
  return parts;
}

// Outer rings run anticlockwise and holes clockwise.
void orient(Rings& rings) {
  for (Ring& ring : rings) {
    if ((signed_area(ring) > 0) != (&ring == &rings.front())) {
      std::ranges::reverse(ring);
    }
  }
}

// RFC 7946 has a polygon cut at longitude 180.
Polygons parts_of(const v1::Polygon& polygon) {
  Rings rings{unwrapped(polygon.outer())};
  std::ranges::transform(polygon.holes(), std::back_inserter(rings), unwrapped);
  if (!crosses_longitude_180(rings.front())) {
    return {rings};
  }
  const AreaMaker maker;
  Polygons holes;
  for (std::size_t i = 1; i < rings.size(); ++i) {
    std::ranges::move(inside_of(rings[i], maker), std::back_inserter(holes));
  }
  Polygons parts =
      maker.combined(inside_of(rings.front(), maker), SetOperation::kDifference, maker.repaired(holes));
  std::ranges::for_each(parts, orient);
  return parts;
}

std::string polygon_json(const Rings& rings) {
  std::vector<std::string> texts;
  for (const Ring& ring : rings) {
    std::vector<std::string> points;
    for (const PlanePoint& point : ring) {
      points.push_back(fmt::format("[{:.7f},{:.7f}]", point.x, point.y));
    }
    texts.push_back(fmt::format("[{}]", fmt::join(points, ",")));
  }
  return fmt::format("[{}]", fmt::join(texts, ","));
}

std::string reach_json(const v1::Reach& reach) {
  std::vector<std::string> polygons;
  for (const v1::Polygon& polygon : reach.polygons()) {
    std::ranges::transform(parts_of(polygon), std::back_inserter(polygons), polygon_json);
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
