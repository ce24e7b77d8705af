// OpenStreetMap files as extracts, editors and servers leave them.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <regex>

#include "tests/terrain/osm_map.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

using testing::DoubleNear;
using testing::StartsWith;

constexpr const char* kLake = "type=multipolygon natural=water";

// With a vertex every 20 m or so, as a surveyed line has.
Places surveyed(const Places& corners) {
  Places line{corners.front()};
  for (std::size_t i = 1; i < corners.size(); ++i) {
    const int steps = static_cast<int>(distance(corners[i - 1], corners[i]) / 20) + 1;
    for (int step = 1; step < steps; ++step) {
      line.push_back(lerp(corners[i - 1], corners[i], 1.0 * step / steps));
    }
    line.push_back(corners[i]);
  }
  return line;
}

std::string drawing_of(const OsmMap& map) { return picture_of(*map.world(), 500, 10); }

OsmMap lake_with_road() {
  OsmMap map;
  map.relation({{map.way({{-200, -200}, {200, -200}, {200, 200}}), "outer"},
                {map.way({{-200, -200}, {-200, 200}, {200, 200}}), "outer"},
                {map.way(rectangle(0, 0, 100, 100)), "inner"}},
               kLake);
  map.way({{-400, -300}, {0, -300}, {400, -300}}, "highway=primary");
  return map;
}

TEST(Extracts, AWayThatLacksNodesIsSplitThereAndNeverJoined) {
  OsmMap map;
  map.way({{-300, 0}, {-2, 0}, {0, 400}, {2, 0}, {300, 0}}, "highway=primary");
  map.nodes.erase(map.node({0, 400}));
  const auto world = map.world();
  EXPECT_THAT(length_of(*world, "road.primary"), DoubleNear(596, 1));
  EXPECT_EQ(world->report().roads.components, 2);
  EXPECT_THAT(sentences_of(world->report().repairs), ElementsAre("1 a way that lacks nodes, split there"));
}

TEST(Extracts, ALakeThatLacksAnIslandIsKept) {
  OsmMap map = lake_with_road();
  map.ways.erase(3);
  const auto world = map.world();
  EXPECT_TRUE(is_water(*world, -100, -100));
  EXPECT_FALSE(is_water(*world, 300, 0));
  EXPECT_THAT(sentences_of(world->report().repairs),
              ElementsAre(StartsWith("1 an area that lacks whole rings")));
}

TEST(Extracts, AGapInAShoreIsBridged) {
  OsmMap map = lake_with_road();
  map.ways.erase(2);
  const auto world = map.world();
  EXPECT_TRUE(is_water(*world, 100, -100));
  EXPECT_FALSE(is_water(*world, -100, 100));
  EXPECT_THAT(sentences_of(world->report().repairs), ElementsAre(StartsWith("1 an area with gaps")));
}

TEST(Extracts, ARiverAndItsIslandAreClosedAlongTheCut) {
  OsmMap map;
  map.relation({{map.way(surveyed(rectangle(-200, -900, 100, 900))), "outer"},
                {map.way(surveyed(rectangle(-100, 200, 0, 700))), "inner"}},
               kLake);
  map.way(surveyed({{250, -900}, {250, 900}}), "highway=primary");
  EXPECT_EQ(drawing_of(map.cut({{-400, -400}, {400, 400}})), R"(
???~?~????
?..~.~...?
?..~.~...?
?..~~~...?
?..~~~...?
?..~~~...?
?..~~~...?
?..~~~...?
?..~~~...?
???~~~????)");
}

TEST(Extracts, TheWaterIsOnTheSideOfAShoreThatHasNoRoads) {
  for (const double land_side : {-1, 1}) {
    OsmMap map;
    map.way(surveyed({{100, -900}, {100, 900}, {-land_side * 900, 0}, {100, -900}}), "natural=water");
    map.way(surveyed({{land_side * 200, -900}, {land_side * 200, 900}}), "highway=primary");
    const auto world = map.cut({{-300, -300}, {300, 300}}).world();
    EXPECT_TRUE(is_water(*world, -land_side * 250, 0));
    EXPECT_FALSE(is_water(*world, land_side * 250, 0));
  }
}

// Adds streets wherever `is_land` holds, and loads a box 800 m across.
WorldPtr cut_with_streets(OsmMap& map, const std::function<bool(double, double)>& is_land) {
  for (int y = -375; y < 400; y += 50) {
    for (int x = -375; x < 375; x += 50) {
      if (is_land(x, y) && is_land(x + 50, y)) {
        map.way({{1.0 * x, 1.0 * y}, {x + 50.0, 1.0 * y}}, "highway=residential");
      }
    }
  }
  return map.cut({{-400, -400}, {400, 400}}).world();
}

TEST(Extracts, AMissingShoreNeedNotLeadToTheNearestEdge) {
  for (const bool has_cut_island : {false, true}) {
    // The lake fills the south-east, and its north shore is missing.
    OsmMap map;
    std::vector<OsmMap::Member> members{
        {map.way(surveyed({{-200, -900}, {-200, 100}, {-180, 150}})), "outer"}};
    if (has_cut_island) {
      members.push_back({map.way(surveyed(rectangle(340, -200, 600, -100))), "inner"});
    }
    map.relation(members, kLake);
    const auto world = cut_with_streets(map, [](double x, double y) { return x < -200 || y > 150; });
    EXPECT_TRUE(is_water(*world, 0, 0)) << has_cut_island;
    EXPECT_TRUE(is_water(*world, 300, -300)) << has_cut_island;
    EXPECT_EQ(is_water(*world, 370, -150), !has_cut_island);
    EXPECT_FALSE(is_water(*world, 0, 300)) << has_cut_island;
    EXPECT_FALSE(is_water(*world, -300, 0)) << has_cut_island;
  }
}

TEST(Extracts, AMissingShoreNeedNotLeadToTheNearestEnd) {
  // An arm of the lake leaves to the east. The shore from (200, 0) to (-120, -370) is missing.
  OsmMap map;
  map.relation({{map.way(surveyed({{900, 0}, {200, 0}})), "outer"},
                {map.way(surveyed({{900, 200}, {-300, 200}, {-300, -900}})), "outer"},
                {map.way(surveyed({{-300, -900}, {-150, -420}, {-120, -370}})), "outer"}},
               kLake);
  const auto world = cut_with_streets(
      map, [](double x, double y) { return x < -300 || y > 200 || y < std::min(0.0, 1.2 * (x - 200)); });
  EXPECT_TRUE(is_water(*world, 300, 100));
  EXPECT_TRUE(is_water(*world, -200, -200));
  EXPECT_FALSE(is_water(*world, 300, -200));
}

TEST(Extracts, AMissingShoreDoesNotSwingOutOverEmptyLand) {
  OsmMap map;
  map.relation({{map.way(surveyed({{-100, -900}, {-100, 200}})), "outer"},
                {map.way(rectangle(100, -100, 200, 0)), "inner"}},
               kLake);
  const auto world = cut_with_streets(map, [](double x, double y) { return x < -100 && y < -300; });
  EXPECT_TRUE(is_water(*world, 100, 300));
  EXPECT_FALSE(is_water(*world, -300, 300));
}

TEST(Extracts, AWoodThatJustReachesInDoesNotCoverTheExtract) {
  OsmMap map;
  map.way({{-100, 900}, {-100, 410}, {-100, 370}, {0, 390}, {100, 370}, {100, 410}, {100, 900}, {-100, 900}},
          "natural=wood");
  map.way({{-300, 0}, {300, 0}}, "highway=primary");
  const auto world = map.cut({{-400, -400}, {400, 400}}).world();
  EXPECT_THAT(areas_at(*world, 80, 385), ElementsAre("landcover.forest"));
  EXPECT_THAT(areas_at(*world, 0, -100), IsEmpty());
}

TEST(Extracts, MissingNodesShowTheCutOfAFileWithNoBounds) {
  OsmMap map;
  map.way(surveyed(rectangle(-900, -900, 0, 0)), "natural=water");
  for (const double y : {100, 200, 300}) {
    map.way(surveyed({{-900, y}, {900, y}}), "highway=residential");
    map.way(surveyed({{y, -900}, {y, 900}}), "highway=residential");
  }
  map = map.cut({{-400, -400}, {400, 400}});
  map.bounds.reset();
  const auto world = map.world();
  EXPECT_TRUE(is_water(*world, -350, -350));
  EXPECT_FALSE(is_water(*world, 50, 50));
}

TEST(Extracts, ACutRiverRunsOnToTheEdge) {
  OsmMap map;
  map.way({{0, -700}, {0, -250}, {0, 250}, {0, 700}}, "waterway=river");
  EXPECT_GT(length_of(*map.cut({{-400, -400}, {400, 400}}).world(), "river.river"), 800);
}

TEST(Extracts, NeighboursCompleteEachOther) {
  const Files files;
  OsmMap map;
  map.way(surveyed(rectangle(-200, -200, 200, 200)), "natural=water");
  map.way(surveyed({{-400, -300}, {400, -300}}), "highway=primary");
  WorldSources sources = files.flat_with({files.write("west.osm", map.cut({{-600, -600}, {0, 600}}).xml())});
  sources.features.push_back({files.write("east.osm", map.cut({{0, -600}, {600, 600}}).xml())});
  const auto world = load(sources);
  EXPECT_THAT(world->report().repairs, IsEmpty());
  EXPECT_THAT(length_of(*world, "road.primary"), DoubleNear(800, 1));
  EXPECT_EQ(picture_of(*world, 500, 10), drawing_of(map));
}

TEST(Extracts, ALakeThatBoundsAnotherAreaIsStillALake) {
  OsmMap map;
  map.relation({{map.way(rectangle(-200, -200, 200, 200), "natural=water"), "outer"}},
               "type=multipolygon leisure=nature_reserve");
  EXPECT_TRUE(is_water(*map.world(), 0, 0));
}

TEST(Extracts, TagsOnAnOuterWayDoNotFillTheHoles) {
  for (const char* tags : {"type=multipolygon", kLake}) {
    OsmMap map;
    map.relation({{map.way(rectangle(-200, -200, 200, 200), "natural=water"), "outer"},
                  {map.way(rectangle(0, 0, 100, 100)), "inner"}},
                 tags);
    const auto world = map.world();
    EXPECT_TRUE(is_water(*world, -50, -50)) << tags;
    EXPECT_FALSE(is_water(*world, 50, 50)) << tags;
  }
}

TEST(Unmapped, IsTheGroundOutsideTheDeclaredBounds) {
  OsmMap map = lake_with_road();
  map.bounds = {{-500, -400}, {200, 200}};
  const auto world = map.world();
  EXPECT_EQ(picture_of(*world, 500, 10), R"(
??????????
??????????
??????????
...~~~~???
...~~.~???
...~~~~???
...~~~~???
.......???
.......???
??????????)");
  EXPECT_THAT(world->report().warnings,
              ElementsAre(testing::ContainsRegex("about (5[5-9]|6[01])% of the elevation has no features")));
  EXPECT_THAT(types_of(*lake_with_road().world()), ElementsAre("road.primary", "water"));
}

TEST(Unmapped, BoundsMayCrossLongitude180) {
  const auto world = world_of_osm(
      R"(<osm version="0.6"><bounds minlat="-17.01" minlon="179.99" maxlat="-16.99" maxlon="-179.99"/>
         <node id="1" lat="-17" lon="179.995"/><node id="2" lat="-17" lon="-179.995"/>
         <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="track"/></way></osm>)",
      {.north_west = {179.95, -16.95}, .cell = 0.001, .crs = "EPSG:4326", .origin = {}});
  const auto is_unmapped = [&](double longitude_deg) {
    std::vector<Piece> pieces;
    world->features().pieces_in(Box::around(to_surface({-17, longitude_deg}), 20), false, pieces);
    return !pieces.empty();
  };
  EXPECT_FALSE(is_unmapped(180));
  EXPECT_TRUE(is_unmapped(179.97));
  EXPECT_TRUE(is_unmapped(-179.97));
}

TEST(Unmapped, GroundFarFromEveryFeatureIsAWarning) {
  EXPECT_THAT(lake_with_road().world({.north_west = {-5000, 5000}, .cell = 100})->report().warnings,
              ElementsAre(HasSubstr("Routes take that for open ground")));
  EXPECT_THAT(lake_with_road().world()->report().warnings, IsEmpty());
}

TEST(OsmForms, OrderAndRepeatsChangeNothing) {
  const OsmMap map = lake_with_road();
  std::vector<std::string> elements = map.elements();
  std::ranges::reverse(elements);
  EXPECT_EQ(world_of_osm(map.xml(elements))->version(), map.world()->version());
  std::ranges::copy(map.elements(), std::back_inserter(elements));
  elements.insert(elements.begin(),
                  R"(<way id="4"><nd ref="1"/><nd ref="2"/></way>)");  // As `out skel` repeats it.
  EXPECT_EQ(world_of_osm(map.xml(elements))->version(), map.world()->version());
}

TEST(OsmForms, OnlyWhatAnEditorKeptIsRead) {
  const OsmMap map = lake_with_road();
  std::vector<std::string> elements = map.elements();
  const std::string bridge = R"(<nd ref="1"/><nd ref="3"/><tag k="highway" v="primary"/></way>)";
  for (const char* head : {"<way id='7' action='delete' visible='true'>", R"(<way id="8" visible="false">)",
                           R"(<way id="9" version="1">)"}) {
    elements.push_back(head + bridge);
  }
  elements.emplace_back(R"(<way id="9" version="2" visible="false"/>)");
  EXPECT_EQ(world_of_osm(map.xml(elements))->version(), map.world()->version());

  const std::string unsaved = std::regex_replace(map.xml(), std::regex("( id| ref)=\""), "$&-");
  EXPECT_EQ(picture_of(*world_of_osm(unsaved), 500, 10), drawing_of(map));
}

TEST(OsmForms, OverpassMayPutTheGeometryInsideWaysAndMembers) {
  const auto vertices = [](const Places& places, bool with_ids) {
    std::string text;
    for (const PlanePoint& point : places) {
      const Geodetic place = at(point.x, point.y);
      text += fmt::format("\n  <nd {} lat=\"{:.7f}\" lon=\"{:.7f}\"/>",
                          with_ids ? fmt::format("ref=\"{:.0f}\"", point.x + 1000) : "", place.latitude_deg,
                          place.longitude_deg);
    }
    return text;
  };
  const auto world = world_of_osm(fmt::format(
      R"(<osm version="0.6"><note>ODbL</note><meta osm_base="2024"/>
         <way id="4"><center lat="47" lon="9"/>{}<tag k="highway" v="primary"/></way>
         <relation id="1">
           <member type="way" ref="1" role="outer">{}</member>
           <member type="way" ref="2" role="outer">{}</member>
           <member type="way" ref="3" role="inner">{}</member>
           <tag k="type" v="multipolygon"/><tag k="natural" v="water"/>
         </relation></osm>)",
      vertices({{-400, -300}, {400, -300}}, true), vertices({{-200, -200}, {200, -200}, {200, 200}}, false),
      vertices({{-200, -200}, {-200, 200}, {200, 200}}, false), vertices(rectangle(0, 0, 100, 100), false)));
  EXPECT_EQ(picture_of(*world, 500, 10), drawing_of(lake_with_road()));
  EXPECT_THAT(length_of(*world, "road.primary"), DoubleNear(800, 1));
  EXPECT_THAT(world->report().repairs, IsEmpty());
}

TEST(OsmForms, AQueryThatTimedOutIsRefused) {
  const Files files;
  const OsmMap map = lake_with_road();
  std::vector<std::string> elements = map.elements();
  elements.emplace_back("<remark> runtime error: Query timed out </remark>");
  EXPECT_THAT(refusal_of(files.flat_with({files.write("export.osm", map.xml(elements))})),
              AllOf(HasSubstr("export.osm"), HasSubstr("Query timed out")));
}

TEST(OsmForms, ALongFileReadsTheSameFromAnArchive) {
  const Files files;
  OsmMap map;
  for (int y = -420; y < 420; y += 6) {
    map.way(surveyed({{-490, 1.0 * y}, {490, 1.0 * y}}), "highway=path");
  }
  const Path plain = files.write("map.osm", map.xml());
  const auto world = load(files.flat_with({files.zip("map.zip", {plain})}));
  EXPECT_THAT(length_of(*world, "road.path"), DoubleNear(140 * 980, 100));
  EXPECT_EQ(world->version(), load(files.flat_with({plain}))->version());
}

}  // namespace
}  // namespace overland::test
