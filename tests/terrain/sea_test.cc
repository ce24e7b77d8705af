#include <fmt/format.h>

#include "tests/terrain/osm_map.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

constexpr const char* kCoast = "natural=coastline";
constexpr const char* kBayWithIsland = R"(
..........
..........
....~~....
....~~....
....~~....
....~~....
~~~~~~~~~~
~~~~~~~~~~
~..~~~~~~~
~~~~~~~~~~)";

// The coast runs this far east and west.
OsmMap bay_with_island(double reach_m) {
  OsmMap map;
  map.way({{100, 300}, {100, -100}, {reach_m, -100}}, kCoast);
  map.way({{-reach_m, -100}, {-100, -100}, {-100, 300}, {100, 300}}, kCoast);
  map.way(rectangle(-400, -400, -200, -300), kCoast);
  return map;
}

TEST(Sea, LiesToTheRightOfTheCoastlineWhereverThatStops) {
  for (const double reach_m : {5000, 600, 400}) {
    EXPECT_EQ(picture_of(*bay_with_island(reach_m).world(), 500, 10), kBayWithIsland) << reach_m;
  }
}

TEST(Sea, ALooseEndIsCountedAsARepair) {
  EXPECT_THAT(sentences_of(bay_with_island(400).world()->report().repairs),
              ElementsAre(testing::StartsWith("2 an end of the coastline")));
  EXPECT_THAT(bay_with_island(5000).world()->report().repairs, IsEmpty());
}

TEST(Sea, SurroundsAnIslandThatIsAllTheCoastline) {
  OsmMap map;
  map.way(rectangle(-100, -100, 100, 100), kCoast);
  EXPECT_EQ(picture_of(*map.world(), 500, 5), "\n~~~~~\n~~~~~\n~~.~~\n~~~~~\n~~~~~");
}

TEST(Sea, FillsAStraitBetweenTwoCoasts) {
  OsmMap map;
  map.way({{-100, -3000}, {-100, 3000}}, kCoast);
  map.way({{100, 3000}, {100, -3000}}, kCoast);
  EXPECT_EQ(picture_of(*map.world(), 500, 5), "\n..~..\n..~..\n..~..\n..~..\n..~..");
}

TEST(Sea, AWayThatIsMissingOrBackwardsDoesNotFloodTheLand) {
  OsmMap map;
  map.way({{-3000, 0}, {-100, 0}}, kCoast);
  map.way({{100, 0}, {3000, 0}}, kCoast);
  EXPECT_EQ(picture_of(*map.world(), 500, 4), "\n....\n....\n~~~~\n~~~~");
  map.way({{100, 0}, {-100, 0}}, kCoast);
  EXPECT_EQ(picture_of(*map.world(), 500, 4), "\n....\n....\n~~~~\n~~~~");
}

TEST(Sea, FollowsSeaLevelPastTheEndOfTheCoastline) {
  OsmMap map;
  map.way({{-3000, 0}, {-100, 0}, {0, 0}}, kCoast);
  const auto height_m = [](double x, double y) { return y < (x > 200 ? 300 : 0) ? 0 : 20; };
  const auto world = map.world({.value = height_m});
  EXPECT_TRUE(is_water(*world, 400, 200));
  EXPECT_FALSE(is_water(*world, 400, 400));
  EXPECT_FALSE(is_water(*world, -200, 200));
}

TEST(Sea, IsMadeFromAConvertedFileToo) {
  const auto world =
      Files().world_with({{"export",
                           "LINESTRING(-900 -100,-100 -100,-100 300,100 300,100 -100,900 -100)",
                           {{"natural", "coastline"}}},
                          {"islands",
                           "POLYGON((-400 -400,-400 -300,-200 -300,-200 -400,-400 -400))",
                           {{"natural", "coastline"}}}});
  EXPECT_EQ(picture_of(*world, 500, 10), kBayWithIsland);
}

TEST(Sea, ServesACoastLongerThanOnePlaneCanHold) {
  const Files files;
  WorldSources sources;
  std::string coast;
  for (const double latitude_deg : {22.0, 47.0}) {
    sources.elevation.push_back(
        {files.dem(fmt::format("{}.tif", latitude_deg), {.north_west = {8.99, latitude_deg + 0.01},
                                                         .cell = 0.002,
                                                         .columns = 10,
                                                         .rows = 10,
                                                         .crs = "EPSG:4326",
                                                         .origin = {}})});
  }
  for (int latitude_deg = 20; latitude_deg <= 50; ++latitude_deg) {
    coast += fmt::format("{}[9,{}]", coast.empty() ? "" : ",", latitude_deg);
  }
  sources.features = {{files.write(
      "coast.geojson",
      fmt::format(
          R"({{"type":"Feature","properties":{{"natural":"coastline"}},"geometry":{{"type":"LineString","coordinates":[{}]}}}})",
          coast))}};
  const auto world = load(sources);
  EXPECT_TRUE(is_water(*world, 300, 5200));
  EXPECT_FALSE(is_water(*world, -300, 5200));
}

TEST(Sea, APierIsARoadOnlyAsFarAsItGoes) {
  OsmMap map = bay_with_island(5000);
  map.way({{300, 0}, {300, -100}}, "highway=footway");
  map.way({{300, -100}, {300, -250}}, "man_made=pier");
  const auto world = map.world();
  EXPECT_NEAR(length_of(*world, "road.pier"), 150, 1);
  EXPECT_EQ(world->report().roads.components, 1);
  EXPECT_TRUE(is_water(*world, 300, -255));
}

}  // namespace
}  // namespace overland::test
