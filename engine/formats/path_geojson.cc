#include "engine/formats/path_geojson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace overland {
namespace {

struct Vertex {
  Geodetic place;
  double clock_s = 0;
};

using Part = std::vector<Vertex>;

// Where a segment that crosses longitude 180 does so, on the side that it comes from.
Vertex crossing(const Vertex& from, const Vertex& to) {
  const double edge_deg = std::copysign(180, from.place.longitude_deg);
  const double span_deg = to.place.longitude_deg + 2 * edge_deg - from.place.longitude_deg;
  const double share = span_deg == 0 ? 0 : (edge_deg - from.place.longitude_deg) / span_deg;
  return {{std::lerp(from.place.latitude_deg, to.place.latitude_deg, share), edge_deg,
           std::lerp(from.place.height_m, to.place.height_m, share)},
          std::lerp(from.clock_s, to.clock_s, share)};
}

std::vector<Part> cut_at_longitude_180(const v1::Path& path) {
  std::vector<Part> parts(1);
  int index = 0;
  for (const Geodetic& place : line_of(path)) {
    const Vertex to{place,
                    path.depart_at_s() + path.points(std::min(index++, path.points_size() - 1)).time_s()};
    const Vertex from = parts.back().empty() ? to : parts.back().back();
    if (std::abs(to.place.longitude_deg - from.place.longitude_deg) > 180) {
      Vertex edge = crossing(from, to);
      parts.back().push_back(edge);
      edge.place.longitude_deg *= -1;
      parts.push_back({edge});
    }
    parts.back().push_back(to);
  }
  return parts;
}

// A list with an item for each vertex; or, if there are several parts, a list of those.
std::string nested_list(const std::vector<Part>& parts, std::string (*item_of)(const Vertex&)) {
  std::vector<std::string> lists;
  for (const Part& part : parts) {
    std::vector<std::string> items(part.size());
    std::ranges::transform(part, items.begin(), item_of);
    lists.push_back(fmt::format("[{}]", fmt::join(items, ",")));
  }
  return lists.size() == 1 ? lists.front() : fmt::format("[{}]", fmt::join(lists, ","));
}

std::string coordinates_of(const Vertex& vertex) {
  const Geodetic& place = vertex.place;
  return fmt::format("[{:.8f},{:.8f},{:.3f}]", place.longitude_deg, place.latitude_deg, place.height_m);
}

std::string clock_of(const Vertex& vertex) { return fmt::format("{:.3f}", vertex.clock_s); }

// The path's totals follow `properties`.
std::string feature_of(const v1::Path& path, const std::vector<Part>& parts, std::string properties) {
  for (const auto& [name, value] : totals_of(path)) {
    properties += fmt::format(R"(,"{}":{:.3f})", name, value);
  }
  return fmt::format(
      R"({{"type":"Feature","properties":{{{}}},"geometry":{{"type":"{}","coordinates":{}}}}})", properties,
      parts.size() == 1 ? "LineString" : "MultiLineString", nested_list(parts, coordinates_of));
}

std::string collection_of(const std::vector<std::string>& features) {
  return fmt::format("{{\"type\":\"FeatureCollection\",\"features\":[{}]}}\n", fmt::join(features, ",\n"));
}

}  // namespace

std::string geojson_of(const v1::MakePathResponse& response) {
  std::vector<std::string> features;
  for (const auto& [name, path] : paths_of(response)) {
    features.push_back(feature_of(
        path, cut_at_longitude_180(path),
        fmt::format(R"("name":{},"outcome":"{}")", json_string(name), v1::Outcome_Name(response.outcome()))));
  }
  return collection_of(features);
}

std::string geojson_of(std::span<const NamedPath> paths) {
  std::vector<std::string> features;
  for (const auto& [name, path] : paths) {
    if (!path.points().empty()) {
      const std::vector<Part> parts = cut_at_longitude_180(path);
      features.push_back(
          feature_of(path, parts,
                     fmt::format(R"("name":{},"depart_at_s":{:.3f},"clock_s":{})", json_string(name),
                                 path.depart_at_s(), nested_list(parts, clock_of))));
    }
  }
  return collection_of(features);
}

}  // namespace overland
