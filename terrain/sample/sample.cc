#include "terrain/sample/sample.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "terrain/gis/projected.h"
#include "terrain/gis/writing.h"
#include "terrain/sample/sample_land.h"

namespace overland {
namespace {

using namespace sample_land;

constexpr PlanePoint kCorner{500'000, 5'200'000};
constexpr double kSizeM = 9000;
constexpr double kCellM = 20;

using Points = std::vector<PlanePoint>;
using Attributes = std::vector<std::pair<std::string, std::string>>;

// A Catmull-Rom curve through the points.
Points curve(const Points& through) {
  Points line;
  for (std::size_t i = 0; i + 1 < through.size(); ++i) {
    const PlanePoint a = through[i];
    const PlanePoint b = through[i + 1];
    const PlanePoint leaving = 0.5 * (b - through[i == 0 ? 0 : i - 1]);
    const PlanePoint arriving = 0.5 * (through[std::min(i + 2, through.size() - 1)] - a);
    const int steps = 1 + static_cast<int>(distance(a, b) / 30);
    for (int step = 0; step < steps; ++step) {
      const double t = 1.0 * step / steps;
      line.push_back(lerp(a, b, t * t * (3 - 2 * t)) + t * (1 - t) * ((1 - t) * leaving - t * arriving));
    }
  }
  line.push_back(through.back());
  return line;
}

class Drawing {
 public:
  void line(const char* layer, const Points& points, Attributes attributes) {
    features_.push_back({layer, fmt::format("LINESTRING({})", listed(points)), std::move(attributes)});
  }
  void area(const char* layer, Points ring, Attributes attributes) {
    ring.push_back(ring.front());
    features_.push_back({layer, fmt::format("POLYGON(({}))", listed(ring)), std::move(attributes)});
  }
  void road(const char* highway, const char* name, const Points& through, const char* level = nullptr) {
    Attributes attributes{{"highway", highway}, {"name", name}};
    if (level != nullptr) {
      attributes.emplace_back(level, "yes");
    }
    line("roads", curve(through), std::move(attributes));
  }
  void patch(const char* layer, PlanePoint centre, PlanePoint radii_m, std::uint32_t seed,
             Attributes attributes) {
    Points ring;
    for (int degrees = 0; degrees < 360; degrees += 4) {
      const double angle = degrees * kRadiansPerDegree;
      ring.push_back(centre + patch_reach(angle, seed) *
                                  PlanePoint{radii_m.x * std::cos(angle), radii_m.y * std::sin(angle)});
    }
    area(layer, ring, std::move(attributes));
  }
  void house(PlanePoint centre, double half_width_m, double half_depth_m) {
    const PlanePoint x{half_width_m, 0};
    const PlanePoint y{0, half_depth_m};
    area("buildings", {centre - x - y, centre + x - y, centre + x + y, centre - x + y},
         {{"building", "yes"}});
  }

  const std::vector<WrittenFeature>& features() const { return features_; }

 private:
  static std::string listed(const Points& points) {
    std::string text;
    for (const PlanePoint& p : points) {
      text += fmt::format("{}{:.2f} {:.2f}", text.empty() ? "" : ",", kCorner.x + p.x, kCorner.y + p.y);
    }
    return text;
  }

  std::vector<WrittenFeature> features_;
};

void draw_roads(Drawing& map) {
  const PlanePoint east_of_village = kVillage + PlanePoint{260, 0};
  const PlanePoint west_of_village = kVillage - PlanePoint{260, 0};
  const PlanePoint north_of_village = kVillage + PlanePoint{0, 200};
  const PlanePoint south_fork{3900, 2700};
  const PlanePoint north_fork{3950, 6050};
  const PlanePoint west_portal{4950, 2500};
  const PlanePoint east_portal{6650, 2650};
  const auto south = [](double aside_m) { return river_at(kSouthBridgeY, aside_m); };
  const auto north = [](double aside_m) { return river_at(kNorthBridgeY, aside_m); };

  map.road("primary", "West Road", {{30, 2700}, {700, 2950}, {1250, 3260}, west_of_village});
  map.road("primary", "High Street", {west_of_village, kVillage, east_of_village});
  map.road("primary", "Bridge Road", {east_of_village, {2500, 3200}, south(-280), south(-50)});
  map.road("primary", "South Bridge", {south(-50), south(50)}, "bridge");
  map.road("primary", "Tunnel Road", {south(50), south(280), south_fork, {4450, 2500}, west_portal});
  map.road("primary", "Ridge Tunnel", {west_portal, east_portal}, "tunnel");
  map.road("primary", "East Road",
           {east_portal, {7150, 2780}, {7750, 3450}, kFarm, {8500, 4750}, {8970, 4900}});
  map.road("secondary", "Lake Road",
           {north_of_village, {1980, 4100}, {2150, 4900}, {2020, 5700}, kLakeShore});
  map.road("secondary", "Mill Road", {kLakeShore, {2400, 6300}, north(-250), north(-50)});
  map.road("secondary", "North Bridge", {north(-50), north(50)}, "bridge");
  map.road("secondary", "Pass Road",
           {north(50),
            north(300),
            north_fork,
            {4550, 6300},
            {5000, 6750},
            {5300, 6250},
            {5600, 6620},
            pass(),
            {6500, 6380},
            {6750, 6700},
            {7150, 6250},
            {7650, 5800},
            {7900, 5000},
            kFarm});
  map.road("track", "Forest Track",
           {south_fork, {4000, 3400}, {4300, 4000}, kForest, {4100, 5350}, north_fork});
  map.road("track", "Shore Track", {kLakeShore, {2080, 6900}, {1700, 7350}, {1100, 7400}, {600, 7900}});
  map.road("track", "Meadow Track", {west_of_village, {1600, 2600}, {1950, 1900}, {1800, 1100}, {2200, 500}});
  map.road("path", "Ridge Path",
           {kForest, {4900, 4850}, {5350, 4500}, {5800, 4750}, {6500, 4400}, {7300, 4500}, kFarm});
}

void draw_settlements(Drawing& map) {
  map.road("secondary", "Church Street",
           {kVillage - PlanePoint{0, 120}, kVillage, kVillage + PlanePoint{0, 200}});
  for (const double y : {-120.0, 120.0}) {
    map.road("residential", y < 0 ? "South Lane" : "North Lane",
             {kVillage + PlanePoint{-200, y}, kVillage + PlanePoint{200, y}});
  }
  for (int row = 0; row < 6; ++row) {
    for (int column = -5; column <= 5; ++column) {
      const double chance = lattice_value(column, row, 5);
      const int street = row / 2 - 1;
      if (column == 0 || chance < -0.6) {
        continue;
      }
      map.house(kVillage + PlanePoint{38.0 * column + 4 * chance, 120.0 * street + (row % 2 == 0 ? -22 : 22)},
                7 + 2 * chance, 5);
    }
  }
  map.house(kFarm + PlanePoint{70, -30}, 9, 6);
  map.house(kFarm + PlanePoint{105, -65}, 16, 8);
}

std::vector<WrittenFeature> draw_features() {
  Drawing map;
  draw_roads(map);
  draw_settlements(map);
  Points river;
  for (int y = static_cast<int>(kSizeM) + 50; y >= -50; y -= 25) {
    river.push_back(river_at(y));
  }
  map.line("rivers", river,
           {{"waterway", "river"}, {"name", "Alder River"}, {"width", "18"}, {"depth", "2.5"}});
  map.patch("water", kLake, {400, 400}, 4, {{"name", "Still Lake"}, {"depth", "12"}});
  map.patch("landcover", kForest, {650, 1150}, 6, {{"class", "forest"}, {"name", "Great Wood"}});
  map.patch("landcover", {900, 4900}, {650, 700}, 7, {{"class", "forest"}});
  map.patch("landcover", {7500, 7700}, {900, 650}, 8, {{"class", "forest"}});
  map.patch("landcover", {7500, 1400}, {750, 800}, 9, {{"class", "forest"}});
  map.patch("landcover", {1700, 1800}, {750, 800}, 10, {{"class", "meadow"}});
  map.patch("landcover", {8200, 3900}, {550, 800}, 11, {{"class", "farmland"}});
  return map.features();
}

WorldSources sources_in(const std::filesystem::path& folder) {
  return {.elevation = {{.path = folder / "dem.tif", .vertical_datum = VerticalDatum::kEgm96}},
          .features = {{.path = folder / "features.gpkg"}}};
}

Expected<WorldSources> write_files(const std::filesystem::path& folder) {
  const int count = static_cast<int>(kSizeM / kCellM);
  Cells<float> heights({0, 0, count, count}, 0);
  heights.window.for_each([&](int c, int r) {
    // Whole centimetres, so that the last digits of a maths library do not show.
    const double exact_m = height_m({(c + 0.5) * kCellM, kSizeM - (r + 0.5) * kCellM});
    heights.at(c, r) = static_cast<float>(std::round(100 * exact_m) / 100);
  });
  try {
    WorldSources sources = sources_in(folder);
    write_geotiff(sources.elevation[0].path, heights,
                  {{kCorner.x, kCellM, 0, kCorner.y + kSizeM, 0, -kCellM}}, kSampleCrs);
    write_geopackage(sources.features[0].path, draw_features(), kSampleCrs);
    return sources;
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace

std::vector<SamplePlace> sample_places() {
  const std::array<std::pair<const char*, PlanePoint>, 7> drawn{
      {{"village", kVillage},
       {"farm", kFarm},
       {"pass", pass()},
       {"lake", kLakeShore},
       {"north_bridge", river_at(kNorthBridgeY, -50)},
       {"south_bridge", river_at(kSouthBridgeY, -50)},
       {"forest", kForest}}};
  std::vector<SamplePlace> places;
  places.reserve(drawn.size());
  for (const auto& [name, p] : drawn) {
    places.push_back({name, from_projected(kCorner.x + p.x, kCorner.y + p.y, kSampleCrs).value()});
  }
  return places;
}

Expected<WorldSources> write_sample(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    return bad_input(fmt::format("{}: cannot be made: {}", folder.string(), error.message()));
  }
  return write_files(folder);
}

Expected<std::shared_ptr<const World>> load_sample(const LoadOptions& options) {
  static const Expected<WorldSources> sources = write_files("/vsimem/sample");
  if (!sources) {
    return tl::unexpected(sources.error());
  }
  return load_world(*sources, options);
}

}  // namespace overland
