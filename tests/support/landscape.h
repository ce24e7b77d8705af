// Worlds for tests, drawn in metres east and north of their centre, written as real files and read by
// load_world.
//
//   Landscape land({.height_m = [](PlanePoint p) { return 0.1 * p.x; }});
//   land.line("river", {{0, -1000}, {0, 1000}}).line("road", {{-30, 400}, {30, 400}}, {{"bridge", "yes"}});
//   const Route route = land.plan({-500, 0}, {500, 0}, "truck");
//   EXPECT_THAT(route, PassesThrough(PlanePoint{0, 400}));
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "planner/metrics/registry.h"
#include "planner/model/overrides.h"
#include "planner/model/request.h"
#include "terrain/import/load.h"
#include "terrain/world.h"
#include "tests/support/grid.h"
#include "tests/support/osm_file.h"
#include "tests/support/scratch.h"
#include "tests/support/shapes.h"

namespace overland::test {

struct Route;

class Landscape {
 public:
  explicit Landscape(const Ground& ground = {});

  // `type` is a feature's type, such as "road.track", "water" or "landcover.forest".
  Landscape& line(const std::string& type, const Line& points, const Tags& tags = {});
  Landscape& area(const std::string& type, const Line& ring, const Tags& tags = {});
  Landscape& raster(const std::string& name, const Surface& values);

  // With any of these the features are written as OpenStreetMap, and the shapes are ways 1, 2 and so on.
  Landscape& node(PlanePoint place, const Tags& tags);
  Landscape& restriction(const Restriction& turn);
  Landscape& bounds(const PlaneBox& mapped);

  // Written and loaded on first use, and again after a change. These throw if that fails.
  const WorldSources& sources() const;
  const World& world() const;

  const Ground& ground() const { return ground_; }
  const std::vector<Shape>& shapes() const { return shapes_; }
  double height_m(PlanePoint point) const { return heights_.at(point); }  // NaN at a void.

  Place place(PlanePoint point) const;
  Geocentric surface(PlanePoint point) const;
  PlanePoint local(Geocentric point) const;

  // Closed, unless given a cost factor.
  Zone circle_zone(PlanePoint centre, double radius_m, std::optional<double> cost_factor = {}) const;
  Zone polygon_zone(const std::vector<Line>& rings, std::optional<double> cost_factor = {}) const;

  // With a built-in profile and its own metric. Throws if the overrides are refused.
  PlanRequest request(PlanePoint from, PlanePoint to, const std::string& profile,
                      const MobilityOverrides& overrides = {}) const;

  // These fail the running test if planning is an error, or if check_path() or CheckPath faults the path.
  Route plan(const PlanRequest& request, const MetricRegistry& metrics = {}) const;
  Route plan(PlanePoint from, PlanePoint to, const std::string& profile,
             const MobilityOverrides& overrides = {}) const;

 private:
  struct Loaded {
    Scratch folder;
    WorldSources sources;
    std::shared_ptr<const World> world;
  };
  const Loaded& loaded() const;

  Ground ground_;
  Grid heights_;
  std::vector<Shape> shapes_;
  std::optional<OsmExtras> osm_;
  std::map<std::string, Grid> rasters_;
  mutable std::shared_ptr<Loaded> loaded_;
};

// For MobilityOverrides' lists: `{.impassable_types = Types{"water"}}`.
using Types = std::vector<std::string>;

// Sets a request's overlay: `with(request, {.zones = {...}})`.
PlanRequest with(PlanRequest request, const Overlay& overlay);

// The value, or an exception that carries the error's message.
template <class T>
T value_of(Expected<T> expected) {
  if (!expected) {
    throw Failure(expected.error().kind, expected.error().message);
  }
  return *std::move(expected);
}

// The error's message, or "accepted".
template <class T>
std::string error_of(const Expected<T>& expected) {
  return expected ? "accepted" : expected.error().message;
}

}  // namespace overland::test
