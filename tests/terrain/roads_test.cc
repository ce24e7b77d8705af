// What OpenStreetMap says of roads, as the planner gets it.
#include <fmt/format.h>

#include <algorithm>

#include "tests/terrain/osm_map.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

using enum Access;
using enum AccessMode;
using testing::UnorderedElementsAre;

const Dem kCoarse{.cell = 100, .columns = 10, .rows = 10};

// The feature at the middle node of a street.
Feature street(const std::string& way_tags, const char* node_tags = "") {
  OsmMap map;
  map.way({{-100, 0}, {0, 0}, {100, 0}}, way_tags + " highway=residential");
  map.node({0, 0}, node_tags);
  return line_at(*map.world(kCoarse), 0.3, 0);
}

// For a walker, a car and a lorry.
std::array<Access, 3> access_of(const char* tags) { return street(tags).road().access; }
std::array<bool, 3> stopped_by(const char* node_tags) { return street("", node_tags).road().obstructed; }

TEST(Roads, TheMostSpecificAccessKeyWins) {
  EXPECT_THAT(access_of(""), ElementsAre(kYes, kYes, kYes));
  EXPECT_THAT(access_of("access=private"), ElementsAre(kPrivate, kPrivate, kPrivate));
  EXPECT_THAT(access_of("access=no motorcar=yes foot=yes"), ElementsAre(kYes, kYes, kNo));
  EXPECT_THAT(access_of("vehicle=no motor_vehicle=destination"),
              ElementsAre(kYes, kDestination, kDestination));
  EXPECT_THAT(access_of("hgv=no"), ElementsAre(kYes, kYes, kNo));
  EXPECT_THAT(access_of("access=agricultural;forestry"), ElementsAre(kYes, kFarmTraffic, kFarmTraffic));
  EXPECT_THAT(access_of("motorroad=yes"), ElementsAre(kNo, kYes, kYes));
}

TEST(Roads, LimitsAreReadInAnyUnit) {
  const Feature limited = street(
      "maxweightrating=7.5 maxweight:hgv=5 maxaxleload=4000kg maxheight=10ft maxwidth=2.2 maxlength=12 "
      "mlc=30 mlc:tracked=50");
  EXPECT_EQ(limited.max_weight_t, 7.5);
  EXPECT_EQ(limited.road().max_hgv_weight_t, 5);
  EXPECT_EQ(limited.road().max_axle_load_t, 4);
  EXPECT_EQ(limited.road().max_height_m, 3.048F);
  EXPECT_EQ(limited.road().max_width_m, 2.2F);
  EXPECT_EQ(limited.road().max_length_m, 12);
  EXPECT_EQ(limited.road().wheeled_load_class, 30);
  EXPECT_EQ(limited.road().tracked_load_class, 50);
  EXPECT_EQ(street("maxheight=default maxwidth=none maxlength=unsigned").road(), street("").road());
}

TEST(Roads, TheCarriagewayIsTheWidthOrElseTheLanesOrElseUsual) {
  EXPECT_EQ(street("width=4 lanes=4").road().carriageway_m, 4);
  EXPECT_EQ(street("lanes=4").road().carriageway_m, 13);
  EXPECT_EQ(street("").road().carriageway_m, 5.5);
  EXPECT_FALSE(street("lanes=4").width_m);
}

TEST(Roads, GoingAndDirectionAreRead) {
  const Feature rough = street("tracktype=grade4 smoothness=very_bad sac_scale=alpine_hiking ice_road=yes");
  EXPECT_EQ(rough.road().track_grade, 4);
  EXPECT_EQ(rough.road().smoothness, Smoothness::kVeryBad);
  EXPECT_EQ(rough.road().sac_scale, 4);
  EXPECT_TRUE(rough.road().ice_road);
  EXPECT_EQ(street("junction=circular").oneway, Oneway::kForward);
  EXPECT_EQ(street("junction=roundabout oneway=no").oneway, Oneway::kNo);
  EXPECT_EQ(street("oneway=reversible").oneway, Oneway::kReversible);
}

TEST(Roads, BarrierNodesStopWhomTheyAreBuiltToStop) {
  for (const char* tags : {"barrier=bollard", "barrier=block", "barrier=jersey_barrier", "barrier=stile"}) {
    EXPECT_THAT(stopped_by(tags), ElementsAre(false, true, true)) << tags;
  }
  for (const char* tags :
       {"barrier=gate", "barrier=lift_gate", "barrier=cattle_grid", "barrier=bollard motor_vehicle=yes"}) {
    EXPECT_THAT(stopped_by(tags), ElementsAre(false, false, false)) << tags;
  }
  EXPECT_THAT(stopped_by("barrier=gate locked=yes"), ElementsAre(true, true, true));
  EXPECT_EQ(street("", "barrier=gate access=private").road().access_for(kMotorcar), kPrivate);
  EXPECT_EQ(street("", "maxheight=3").road().max_height_m, 3);
}

TEST(Roads, ABarrierNodeIsAShortSectionThatBothIdsFind) {
  OsmMap map;
  map.way({{-100, 0}, {0, 0}, {100, 0}}, "highway=residential name=Mill");
  map.node({0, 0}, "barrier=bollard");
  map.way({{-100, 0.5}, {100, 0.5}}, "highway=primary bridge=yes");
  const auto world = map.world();
  EXPECT_EQ(line_at(*world, 0.5, 0).road().obstruction, "bollard");
  EXPECT_EQ(line_at(*world, 0.5, 0).name, "Mill");
  EXPECT_FALSE(line_at(*world, 1.5, 0).road().obstructs(kMotorcar));
  EXPECT_FALSE(line_at(*world, 0, 0.5).road().obstructs(kMotorcar));
  EXPECT_EQ(world->features().with_id("node/2").size(), 1);
  EXPECT_THAT(world->features().with_id("way/1"), Contains(world->features().with_id("node/2").at(0)));
}

TEST(Roads, AFerryTakesItsDurationAndMayCarryOnlyPassengers) {
  OsmMap map;
  map.way({{-400, 0}, {-150, 0}}, "highway=primary");
  map.way({{-150, 0}, {150, 0}}, "route=ferry motor_vehicle=yes duration=00:10");
  map.way({{-150, 0}, {-150, 300}}, "route=ferry foot=yes");
  const auto world = map.world();
  EXPECT_NEAR(line_at(*world, 0, 0).road().ferry_speed_mps.value_or(0), 0.5, 0.01);
  EXPECT_THAT(line_at(*world, 0, 0).road().obstructed, ElementsAre(false, false, false));
  EXPECT_THAT(line_at(*world, -150, 100).road().obstructed, ElementsAre(false, true, true));
  EXPECT_EQ(world->report().roads.components, 1);
  EXPECT_EQ(world->report().roads.bridges, 0);
}

TEST(Roads, RailwaysAreLinesOfTheirOwnButTramsAreNot) {
  OsmMap map;
  map.way({{-400, 0}, {0, 0}, {400, 0}}, "railway=rail");
  map.way({{0, -100}, {0, 0}, {0, 100}}, "highway=primary");
  map.way({{-400, 200}, {400, 200}}, "railway=tram");
  map.way({{-400, 300}, {400, 300}}, "railway=abandoned");
  map.way({{-400, 400}, {400, 400}}, "railway=subway tunnel=yes");
  const auto world = map.world();
  EXPECT_THAT(types_of(*world), ElementsAre("railway.rail", "railway.subway", "road.primary"));
  EXPECT_EQ(line_at(*world, 100, 400).level, Level::kTunnel);
  EXPECT_NEAR(world->report().roads.length_m, 200, 1);
}

// Ways 1 to 4 lead south, west, north and east from a crossroads.
OsmMap crossroads_with(const std::string& tags, int to) {
  OsmMap map;
  for (const PlanePoint end : Places{{0, -100}, {-100, 0}, {0, 100}, {100, 0}}) {
    map.way({{0, 0}, end}, "highway=residential");
  }
  map.relation({{1, "from"}, {map.node({0, 0}), "via", "node"}, {to, "to"}}, tags);
  return map;
}

// Each is the ways of a banned path, in order.
std::vector<std::string> bans_on(AccessMode mode, const OsmMap& map) {
  const auto world = map.world(kCoarse);
  std::vector<std::string> bans;
  for (const TurnRestriction& turn : world->turn_restrictions()) {
    std::vector<std::string> ways;
    std::optional<VertexIndex> reached;
    for (const DirectedSegment step : turn.path) {
      const Segment& segment = world->network().segments()[step.segment];
      EXPECT_EQ(reached.value_or(step.forward ? segment.from : segment.to),
                step.forward ? segment.from : segment.to);
      reached = step.forward ? segment.to : segment.from;
      ways.push_back(world->features().all()[segment.feature].id.substr(4));
    }
    if (turn.binds(mode)) {
      bans.push_back(fmt::to_string(fmt::join(ways, ">")));
    }
  }
  return bans;
}

TEST(TurnRestrictions, BanOneTurnOrAllButOne) {
  EXPECT_THAT(bans_on(kMotorcar, crossroads_with("type=restriction restriction=no_left_turn", 2)),
              ElementsAre("1>2"));
  EXPECT_THAT(bans_on(kHgv, crossroads_with("type=restriction restriction=no_u_turn", 1)),
              ElementsAre("1>1"));
  EXPECT_THAT(bans_on(kMotorcar, crossroads_with("type=restriction restriction=only_straight_on", 3)),
              UnorderedElementsAre("1>1", "1>2", "1>4"));
}

TEST(TurnRestrictions, BindOnlyTheVehiclesThatTheyName) {
  const OsmMap for_lorries = crossroads_with("type=restriction restriction:hgv=no_left_turn", 2);
  EXPECT_THAT(bans_on(kHgv, for_lorries), ElementsAre("1>2"));
  EXPECT_THAT(bans_on(kMotorcar, for_lorries), IsEmpty());
  const OsmMap except_lorries =
      crossroads_with("type=restriction restriction=no_left_turn except=psv;hgv", 2);
  EXPECT_THAT(bans_on(kHgv, except_lorries), IsEmpty());
  EXPECT_THAT(bans_on(kMotorcar, except_lorries), ElementsAre("1>2"));
  EXPECT_THAT(bans_on(kFoot, except_lorries), IsEmpty());
}

TEST(TurnRestrictions, MayRunThroughWaysInAnyOrderAndPastAGate) {
  OsmMap map;
  const int out = map.way({{-200, 0}, {0, 0}}, "highway=primary oneway=yes");
  const int first = map.way({{0, 20}, {0, 10}, {0, 0}}, "highway=primary");
  const int second = map.way({{0, 20}, {0, 40}}, "highway=primary");
  const int back = map.way({{0, 40}, {-200, 40}}, "highway=primary oneway=yes");
  map.node({0, 10}, "barrier=gate");
  map.relation({{out, "from"}, {second, "via"}, {first, "via"}, {back, "to"}},
               "type=restriction restriction=no_u_turn");
  EXPECT_THAT(bans_on(kMotorcar, map), ElementsAre(testing::MatchesRegex("1>(2>)+3>4")));
}

TEST(TurnRestrictions, OneThatLacksAMemberIsCountedAndBansNothing) {
  const auto world = crossroads_with("type=restriction restriction=only_left_turn", 99).world();
  EXPECT_TRUE(world->turn_restrictions().empty());
  EXPECT_THAT(sentences_of(world->report().left_out), Contains(testing::StartsWith("1 a turn restriction")));
}

TEST(DrivingSide, FollowsTheRoundaboutsUnlessItIsGiven) {
  const Files files;
  const auto roads_of = [&](const Places& ring, const char* tags, std::optional<DrivingSide> given = {}) {
    OsmMap map;
    map.way(ring, tags);
    WorldSources sources = files.flat_with({files.write("map.osm", map.xml())});
    sources.driving_side = given;
    return load(sources)->report().roads;
  };
  const char* roundabout = "highway=primary junction=roundabout";
  Places ring = rectangle(0, 0, 20, 20);
  EXPECT_EQ(roads_of(ring, roundabout).driving_side, DrivingSide::kRight);
  std::ranges::reverse(ring);
  EXPECT_EQ(roads_of(ring, roundabout).driving_side, DrivingSide::kLeft);
  EXPECT_EQ(roads_of(ring, roundabout).driving_side_reason, "1 of 1 roundabout ways turn clockwise");
  EXPECT_EQ(roads_of(ring, roundabout, DrivingSide::kRight).driving_side, DrivingSide::kRight);
  EXPECT_THAT(roads_of(ring, "highway=primary").driving_side_reason, HasSubstr("assumed"));
}

}  // namespace
}  // namespace overland::test
