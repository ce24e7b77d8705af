// Cuts generated maps at random boxes, drops members and shuffles the rest, and compares what loads with the
// shapes that the maps were drawn from.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "terrain/geo/plane_geometry.h"
#include "tests/terrain/osm_map.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

constexpr int kSeeds = 40;
constexpr double kHalfM = 2000;
// Longer than any segment of a shore. A cut may take one away, so nothing nearer to a shore is judged.
constexpr double kShoreM = 80;
constexpr double kStreetSpacingM = 100;

// The standard distributions differ from one library to the next.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  double between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(engine_()) / 0x1p32);
  }
  bool one_in(int count) { return engine_() % count == 0; }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) {
      std::swap(items[i - 1], items[engine_() % i]);
    }
  }

 private:
  std::mt19937 engine_;
};

bool holds(const Places& ring, PlanePoint point) {
  double turned = 0;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    turned +=
        std::atan2(cross(ring[i - 1] - point, ring[i] - point), dot(ring[i - 1] - point, ring[i] - point));
  }
  return std::abs(turned) > std::numbers::pi;
}

bool is_near(const Places& line, PlanePoint point, double reach_m) {
  return std::ranges::adjacent_find(line, [&](PlanePoint a, PlanePoint b) {
           return squared_distance({a, b}, point) < reach_m * reach_m;
         }) != line.end();
}

struct Water {
  Places shore;  // Closed. The sea's is closed far to the south.
  Places island;
  std::vector<int> shore_ways;
  int island_way = 0;

  bool covers(PlanePoint point) const { return holds(shore, point) && !holds(island, point); }
  bool has_shore_near(PlanePoint point) const {
    return is_near(shore, point, kShoreM) || is_near(island, point, kShoreM);
  }
};

// The sea in the south, a lake in the north-west, a wide river in the east, and streets on the land.
class Country {
 public:
  explicit Country(Dice& dice) : dice_(&dice) {
    add_sea();
    add_area(blob({-800, 800}, 700), blob({-800, 800}, 150));
    add_river();
    add_streets();
  }

  OsmMap map;
  std::vector<Water> waters;

 private:
  // Anticlockwise, with bays.
  Places blob(PlanePoint centre, double radius_m) {
    const int count = std::max(12, static_cast<int>(radius_m / 5));
    const double phase = dice_->between(0, 7);
    const int bays = static_cast<int>(dice_->between(2, 6));
    Places ring;
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      const double out_m = radius_m * (1 + 0.25 * std::sin(bays * angle + phase)) + dice_->between(-5, 5);
      ring.push_back(centre + out_m * PlanePoint{std::cos(angle), std::sin(angle)});
    }
    ring.push_back(ring.front());
    return ring;
  }

  // Only a coastline's ways keep their direction.
  std::vector<int> add_in_parts(const Places& line, std::string_view tags) {
    std::vector<int> ids;
    for (auto first = line.begin(); first + 1 != line.end();) {
      const auto last =
          first + std::min(static_cast<std::ptrdiff_t>(dice_->between(3, 25)), line.end() - first - 1);
      Places part(first, last + 1);
      if (tags.empty() && dice_->one_in(2)) {
        std::ranges::reverse(part);
      }
      ids.push_back(map.way(part, tags));
      first = last;
    }
    return ids;
  }

  void add_sea() {
    const double phase = dice_->between(0, 7);
    Water sea{.island = blob({dice_->between(-1500, 1500), -1600}, 150)};
    for (int x = -2400; x <= 2400; x += 40) {
      sea.shore.push_back({1.0 * x, -900 + 250 * std::sin(x / 300.0 + phase) + dice_->between(-10, 10)});
    }
    sea.shore_ways = add_in_parts(sea.shore, "natural=coastline");
    sea.island_way = map.way(sea.island, "natural=coastline");
    sea.shore.insert(sea.shore.end(), {{2400, -9000}, {-2400, -9000}, sea.shore.front()});
    waters.push_back(sea);
  }

  void add_area(const Places& shore, const Places& island) {
    const Water water{shore, island, add_in_parts(shore, ""), map.way(island)};
    std::vector<OsmMap::Member> members{{water.island_way, "inner"}};
    for (const int id : water.shore_ways) {
      members.push_back({id, "outer"});
    }
    dice_->shuffle(members);
    map.relation(members, "type=multipolygon natural=water");
    waters.push_back(water);
  }

  void add_river() {
    const double phase = dice_->between(0, 7);
    const auto middle = [&](double y) { return PlanePoint{1100 + 200 * std::sin(y / 400 + phase), y}; };
    Places shore;
    for (int y = -400; y <= 2400; y += 50) {
      shore.push_back(middle(y) + PlanePoint{std::min(250.0, y + 400.0), 0});
    }
    for (int y = 2400; y >= -400; y -= 50) {
      shore.push_back(middle(y) - PlanePoint{std::min(250.0, y + 400.0), 0});
    }
    add_area(shore, blob(middle(1000), 60));
  }

  void add_streets() {
    for (int row = -20; row <= 20; ++row) {
      Places street;
      for (int column = -20; column <= 21; ++column) {
        const PlanePoint place{kStreetSpacingM * column, kStreetSpacingM * row + dice_->between(-30, 30)};
        if (column <= 20 &&
            std::ranges::none_of(waters, [&](const Water& water) { return water.covers(place); })) {
          street.push_back(place);
        } else if (const Places run = std::exchange(street, {}); run.size() > 1) {
          map.way(run, "highway=residential");
        }
      }
    }
  }

  Dice* dice_;
};

// A country's extract, with some members lost.
class Extract {
 public:
  Extract(const Country& country, Dice& dice) : country_(&country) {
    const PlanePoint size{dice.between(700, 2500), dice.between(700, 2500)};
    const PlanePoint corner{dice.between(-kHalfM, kHalfM - size.x), dice.between(-kHalfM, kHalfM - size.y)};
    box = {corner, corner + size};
    map = country.map.cut(box, dice.one_in(2));
    for (const Water& water : country.waters) {
      if (dice.one_in(3)) {
        drop(water.island_way);
      }
      if (dice.one_in(3)) {
        drop(water.shore_ways[static_cast<std::size_t>(
            dice.between(0, static_cast<double>(water.shore_ways.size())))]);
      }
    }
  }

  // Whether the extract still has a stretch of the water's shore.
  bool has_shore_of(const Water& water) const {
    return std::ranges::any_of(water.shore_ways, [&](int id) {
      const auto is_inside = [&](int node) {
        const PlanePoint place = country_->map.nodes.at(node).place;
        return box.overlaps({place, place});
      };
      return map.ways.contains(id) && std::ranges::count_if(map.ways.at(id).nodes, is_inside) > 3;
    });
  }

  // Whether a place is so near a lost way that the rest cannot say what it is.
  bool is_in_gap(PlanePoint point) const {
    return std::ranges::any_of(lost_, [&](const Places& way) {
      const double reach_m =
          kShoreM + std::max(distance(way.front(), way.back()), distance(way.front(), way[way.size() / 2]));
      return is_near(way, point, reach_m / 2 + kShoreM);
    });
  }

  // Past a loose end of the coastline only the elevation can tell land from sea, and here it is flat.
  bool has_lost_coast() const { return has_lost_coast_; }

  PlaneBox box;
  OsmMap map;

 private:
  void drop(int way) {
    if (map.ways.erase(way) > 0) {
      has_lost_coast_ |= std::ranges::count(country_->waters.front().shore_ways, way) > 0;
      Places& places = lost_.emplace_back();
      for (const int node : country_->map.ways.at(way).nodes) {
        places.push_back(country_->map.nodes.at(node).place);
      }
    }
  }

  const Country* country_;
  std::vector<Places> lost_;
  bool has_lost_coast_ = false;
};

struct Tally {
  int water = 0;
  int land = 0;
  int segments = 0;
};

// Empty if all is well.
std::string misjudged_place(const Country& country, const Extract& extract, const World& world,
                            Tally& tally) {
  constexpr int kAcross = 20;
  for (int i = 0; i < kAcross * kAcross; ++i) {
    const int row = i / kAcross;
    const PlanePoint place{std::lerp(extract.box.min.x, extract.box.max.x, (i % kAcross + 0.5) / kAcross),
                           std::lerp(extract.box.min.y, extract.box.max.y, (row + 0.5) / kAcross)};
    const auto water = std::ranges::find_if(country.waters, [&](const Water& w) { return w.covers(place); });
    const bool is_wet = water != country.waters.end();
    if (extract.is_in_gap(place) || (is_wet ? !extract.has_shore_of(*water) : extract.has_lost_coast()) ||
        std::ranges::any_of(country.waters, [&](const Water& w) { return w.has_shore_near(place); })) {
      continue;
    }
    ++(is_wet ? tally.water : tally.land);
    if (is_water(world, place.x, place.y) != is_wet) {
      return fmt::format("{:.0f}, {:.0f} should be {}", place.x, place.y, is_wet ? "water" : "land");
    }
  }
  return {};
}

// The id of a road that leaves the way that it was drawn as. Empty if none does.
std::string invented_road(const Country& country, const World& world, Tally& tally) {
  for (const Segment& segment : world.network().segments()) {
    const Feature& road = world.features().all()[segment.feature];
    Places drawn;
    for (const int node : country.map.ways.at(std::stoi(road.id.substr(road.id.find('/') + 1))).nodes) {
      drawn.push_back(country.map.nodes.at(node).place);
    }
    const auto vertices = world.network().vertices();
    ++tally.segments;
    if (!is_near(drawn,
                 lerp(local(vertices[segment.from].position), local(vertices[segment.to].position), 0.5),
                 0.1)) {
      return road.id;
    }
  }
  return {};
}

TEST(ExtractProperty, CuttingLosesNoWaterAndInventsNoRoad) {
  const Files files;
  const Path dem =
      files.dem("dem.tif", {.north_west = {-kHalfM, kHalfM}, .cell = 200, .columns = 20, .rows = 20});
  const auto world_of = [&](const std::string& xml) {
    return load({{{dem}}, {{files.write("map.osm", xml)}}});
  };
  Tally tally;
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Dice dice(seed);
    const Country country(dice);
    const Extract extract(country, dice);
    std::vector<std::string> elements = extract.map.elements();
    for (std::size_t i = elements.size(); i > 3; i -= 3) {
      elements.push_back(elements[i - 1]);
    }
    dice.shuffle(elements);
    const auto world = world_of(extract.map.xml(elements));
    EXPECT_EQ(world->version(), world_of(extract.map.xml())->version());
    EXPECT_EQ(misjudged_place(country, extract, *world, tally), "") << picture_of(*world, kHalfM, 50);
    EXPECT_EQ(invented_road(country, *world, tally), "");
  }
  EXPECT_GT(tally.water, 30 * kSeeds);
  EXPECT_GT(tally.land, 30 * kSeeds);
  EXPECT_GT(tally.segments, 30 * kSeeds);
}

}  // namespace
}  // namespace overland::test
