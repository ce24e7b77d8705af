#include "tests/support/landscape.h"

#include <fmt/format.h>

#include <set>

#include "planner/profiles/profiles.h"

namespace overland::test {
namespace {

std::string coordinates_json(const Ground& ground, Line run, bool closed) {
  if (closed) {
    run.push_back(run.front());
  }
  std::vector<std::string> pairs;
  for (const PlanePoint point : run) {
    const PlanePoint coordinates = ground.to_crs(point);
    pairs.push_back(fmt::format("[{:.9f},{:.9f}]", coordinates.x, coordinates.y));
  }
  return fmt::format("[{}]", fmt::join(pairs, ","));
}

std::string feature_json(const Ground& ground, const Shape& shape) {
  std::string properties = fmt::format(R"("drawn_as":"{}")", shape.type);
  for (const auto& [key, value] : shape.tags) {
    properties += fmt::format(R"(,"{}":"{}")", key, value);
  }
  const std::string run = coordinates_json(ground, shape.runs.front(), shape.is_area);
  return fmt::format(
      R"({{"type":"Feature","properties":{{{}}},"geometry":{{"type":"{}","coordinates":{}}}}})", properties,
      shape.is_area ? "Polygon" : "LineString", shape.is_area ? '[' + run + ']' : run);
}

FeatureSource write_features(const Ground& ground, const std::vector<Shape>& shapes, const Scratch& folder) {
  std::vector<std::string> features;
  std::set<std::string> types;
  for (const Shape& shape : shapes) {
    features.push_back(feature_json(ground, shape));
    types.insert(shape.type);
  }
  FeatureSource source{
      .path = folder.write(
          "features.geojson",
          fmt::format(
              R"({{"type":"FeatureCollection","crs":{{"type":"name","properties":{{"name":"{}"}}}},"features":[{}]}})",
              ground.crs_name(), fmt::join(features, ",\n")))};
  for (const std::string& type : types) {
    source.rules.push_back({.tests = {{"drawn_as", {type}}}, .type = type});
  }
  return source;
}

}  // namespace

Landscape::Landscape(const Ground& ground) : ground_(ground), heights_(ground, ground.height_m) {}

Landscape& Landscape::line(const std::string& type, const Line& points, const Tags& tags) {
  shapes_.push_back({.type = type, .runs = {points}, .tags = tags});
  loaded_.reset();
  return *this;
}

Landscape& Landscape::area(const std::string& type, const Line& ring, const Tags& tags) {
  line(type, ring, tags).shapes_.back().is_area = true;
  return *this;
}

Landscape& Landscape::raster(const std::string& name, const Surface& values) {
  rasters_.insert_or_assign(name, Grid(ground_, values));
  loaded_.reset();
  return *this;
}

Landscape& Landscape::node(PlanePoint place, const Tags& tags) {
  (osm_ ? *osm_ : osm_.emplace()).nodes.emplace_back(place, tags);
  loaded_.reset();
  return *this;
}

Landscape& Landscape::restriction(const Restriction& turn) {
  (osm_ ? *osm_ : osm_.emplace()).restrictions.push_back(turn);
  loaded_.reset();
  return *this;
}

Landscape& Landscape::bounds(const PlaneBox& mapped) {
  (osm_ ? *osm_ : osm_.emplace()).bounds = mapped;
  loaded_.reset();
  return *this;
}

const Landscape::Loaded& Landscape::loaded() const {
  if (!loaded_) {
    auto fresh = std::make_shared<Loaded>();
    WorldSources& sources = fresh->sources;
    sources.elevation.push_back(
        {.path = fresh->folder.path() / "dem.tif", .vertical_datum = VerticalDatum::kEllipsoid});
    heights_.write_geotiff(sources.elevation.back().path);
    if (osm_) {
      sources.features.push_back({.path = fresh->folder.write("map.osm", osm_text(ground_, shapes_, *osm_))});
    } else if (!shapes_.empty()) {
      sources.features.push_back(write_features(ground_, shapes_, fresh->folder));
    }
    for (const auto& [name, grid] : rasters_) {
      sources.rasters.push_back({.name = name, .path = fresh->folder.path() / (name + ".tif")});
      grid.write_geotiff(sources.rasters.back().path);
    }
    fresh->world = value_of(load_world(sources));
    loaded_ = std::move(fresh);
  }
  return *loaded_;
}

const WorldSources& Landscape::sources() const { return loaded().sources; }
const World& Landscape::world() const { return *loaded().world; }

Place Landscape::place(PlanePoint point) const {
  const Geodetic position = ground_.to_earth(point);
  return {position.latitude_deg, position.longitude_deg};
}

Geocentric Landscape::surface(PlanePoint point) const { return to_surface(ground_.to_earth(point)); }
PlanePoint Landscape::local(Geocentric point) const { return ground_.to_local(to_geodetic(point)); }

Zone Landscape::circle_zone(PlanePoint centre, double radius_m, std::optional<double> cost_factor) const {
  return {ZoneBuffer{{surface(centre)}, radius_m}, cost_factor};
}

Zone Landscape::polygon_zone(const std::vector<Line>& rings, std::optional<double> cost_factor) const {
  ZonePolygon polygon;
  for (const Line& ring : rings) {
    polygon.rings.emplace_back();
    for (const PlanePoint point : ring) {
      polygon.rings.back().push_back(surface(point));
    }
  }
  return {polygon, cost_factor};
}

PlanRequest Landscape::request(PlanePoint from, PlanePoint to, const std::string& profile,
                               const MobilityOverrides& overrides) const {
  return {.start = place(from),
          .goal = place(to),
          .mover = value_of(ProfileSet().make_mover({.profile = profile, .mobility = overrides}, world()))};
}

PlanRequest with(PlanRequest request, const Overlay& overlay) {
  request.mover.overlay = std::make_shared<const Overlay>(overlay);
  return request;
}

}  // namespace overland::test
