// Tags mean what mappers mean by them.
#include "tests/terrain/osm_map.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

std::vector<std::string> inside_area(const char* tags) {
  OsmMap map;
  map.way(rectangle(-100, -100, 100, 100), tags);
  return areas_at(*map.world({.cell = 100, .columns = 10, .rows = 10}), 0, 0);
}

WorldPtr world_with_line(const char* tags) {
  OsmMap map;
  map.way({{0, -400}, {0, 400}}, tags);
  return map.world({.cell = 100, .columns = 10, .rows = 10});
}

TEST(OsmTags, WhatIsOverheadOrUndergroundIsNotInTheWay) {
  EXPECT_THAT(inside_area("building=yes"), ElementsAre("building"));
  for (const char* tags :
       {"building=roof", "building=carport", "building=yes location=underground", "building=yes min_height=6",
        "natural=water covered=yes", "building=no landuse=no"}) {
    OsmMap map;
    map.way(rectangle(-100, -100, 100, 100), tags);
    map.way({{300, 0}, {400, 0}}, "highway=path");
    EXPECT_THAT(areas_at(*map.world(), 0, 0), IsEmpty()) << tags;
  }
  EXPECT_FALSE(pieces_at(*world_with_line("waterway=canal"), 0, 0, 1).empty());
  for (const char* tags : {"waterway=canal bridge=aqueduct", "waterway=drain covered=yes",
                           "waterway=stream tunnel=culvert", "waterway=canal location=underground"}) {
    EXPECT_TRUE(pieces_at(*world_with_line(tags), 0, 0, 1).empty()) << tags;
  }
}

TEST(OsmTags, DryBedsAndDitchesAreStripsOfGround) {
  EXPECT_THAT(areas_at(*world_with_line("waterway=stream intermittent=yes"), 1, 0),
              ElementsAre("landcover.dry_bed"));
  EXPECT_THAT(areas_at(*world_with_line("waterway=ditch"), 1, 0), ElementsAre("river.ditch"));
  EXPECT_THAT(inside_area("landuse=basin basin=detention"), ElementsAre("landcover.dry_bed"));
  EXPECT_THAT(inside_area("landuse=basin basin=retention"), ElementsAre("water"));
}

TEST(OsmTags, WhatTheGroundIsComesBeforeWhatItIsFor) {
  EXPECT_THAT(inside_area("natural=wood landuse=military"), ElementsAre("landcover.forest"));
  EXPECT_THAT(inside_area("landcover=trees landuse=residential"), ElementsAre("landcover.forest"));
  EXPECT_THAT(inside_area("natural=water landuse=quarry"), ElementsAre("water"));
  EXPECT_THAT(inside_area("natural=mud"), ElementsAre("landcover.mud"));
}

TEST(OsmTags, AFenceIsALineEvenAsAPolygon) {
  const char* square = "POLYGON((-100 -100,100 -100,100 100,-100 100,-100 -100))";
  for (const char* layer : {"export", "barriers"}) {
    const auto world = Files().world_with({{layer, square, {{"barrier", "fence"}}}});
    EXPECT_FALSE(is_in_area(*world, 0, 0)) << layer;
    EXPECT_NEAR(length_of(*world, "barrier.fence"), 800, 1) << layer;
  }
  EXPECT_THAT(inside_area("barrier=fence landuse=meadow"), ElementsAre("landcover.meadow"));
  EXPECT_THAT(inside_area("barrier=hedge area=yes"), ElementsAre("barrier.hedge"));
  EXPECT_TRUE(is_in_area(*Files().world_with({{"barriers", square}}), 0, 0));
}

}  // namespace
}  // namespace overland::test
