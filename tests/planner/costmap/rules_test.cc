#include "planner/costmap/rules.h"

#include <gmock/gmock.h>

#include <cmath>
#include <deque>

#include "tests/support/landscape.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;

class RulesTest : public ::testing::Test {
 protected:
  RulesTest() {
    double x = -90;
    for (const char* type : {"road", "road.primary", "road.motorway", "road.steps", "road.footway",
                             "road.logging", "river", "river.stream", "gate"}) {
      land.line(type, {{x, -50}, {x, 0}});
      x += 20;
    }
    land.area("water", circle({-50, 50}, 20)).area("landcover.forest", circle({50, 50}, 20));
    land.raster("soil", [](PlanePoint) { return 1.0; });
  }

  Rules rules(const std::string& profile, const MobilityOverrides& overrides = {}) {
    return {land.world(), mobilities.emplace_back(land.request({}, {}, profile, overrides).mover.mobility)};
  }

  // One of the world's, with the details given.
  Feature feature(const std::string& type, Feature details = {}) {
    const Features& features = land.world().features();
    const auto found = std::ranges::find(features.all(), type,
                                         [&](const Feature& f) { return features.type_names()[f.type]; });
    details.type = found->type;
    details.kind = found->kind;
    return details;
  }

  Landscape land{{.width_m = 200, .length_m = 200}};
  std::deque<Mobility> mobilities;
};

double kmh(Going going) { return std::round(going.speed_limit_mps * 36) / 10; }

TEST_F(RulesTest, WaterBlocksByDepthWhereThatIsKnownAndElseByType) {
  EXPECT_TRUE(rules("truck").blocks(feature("river")));
  EXPECT_FALSE(rules("truck").blocks(feature("river", {.depth_m = 0.76F})));
  EXPECT_TRUE(rules("truck").blocks(feature("river", {.depth_m = 0.8F})));
  EXPECT_FALSE(rules("truck").blocks(feature("river", {.level = Level::kTunnel})));
  EXPECT_FALSE(rules("amphibious").blocks(feature("water", {.depth_m = 30})));
  EXPECT_FALSE(rules("foot").blocks(feature("river.stream")));
  EXPECT_TRUE(rules("foot").blocks(feature("river")));
}

TEST_F(RulesTest, ARequestsImpassableListIsAbsolute) {
  const MobilityOverrides only_rivers{.impassable_types = Types{"river"}};
  EXPECT_TRUE(rules("amphibious", only_rivers).blocks(feature("river")));
  EXPECT_TRUE(rules("foot", only_rivers).blocks(feature("river.stream", {.depth_m = 0.1F})));
  EXPECT_FALSE(rules("truck", only_rivers).blocks(feature("water")));
  EXPECT_TRUE(rules("truck", only_rivers).blocks(feature("water", {.depth_m = 3})));
}

TEST_F(RulesTest, ATruckCrossesStepsAndFootpathsButNeverFollowsThem) {
  for (const char* type : {"road.steps", "road.footway"}) {
    EXPECT_FALSE(rules("truck").follows(feature(type), true));
    EXPECT_FALSE(rules("truck", {.ignore_traffic_rules = true}).follows(feature(type), true));
    EXPECT_FALSE(rules("truck").blocks(feature(type)));
    EXPECT_TRUE(rules("foot").follows(feature(type), true));
  }
}

TEST_F(RulesTest, TheSwitchLiftsTrafficRulesButNotPhysics) {
  const Rules lawful = rules("truck");
  const Rules lawless = rules("truck", {.ignore_traffic_rules = true});
  const Feature oneway = feature("road", {.oneway = Oneway::kBackward});
  EXPECT_TRUE(lawful.follows(oneway, false) && !lawful.follows(oneway, true) &&
              lawless.follows(oneway, true));
  const Feature weak = feature("road", {.max_weight_t = 7.5F});
  EXPECT_TRUE(!lawful.follows(weak, true) && lawless.follows(weak, true) && rules("car").follows(weak, true));
  const Feature slow = feature("road.primary", {.max_speed_mps = 5});
  EXPECT_EQ(kmh(lawful.along(slow)), 18);
  EXPECT_EQ(kmh(lawless.along(slow)), 65);
  EXPECT_FALSE(lawless.follows(feature("road", {.width_m = 2}), true));
  EXPECT_FALSE(lawless.follows(feature("road", {.ford = true, .depth_m = 1}), true));
}

TEST_F(RulesTest, AFordOfUnknownDepthStopsACarAndSlowsATruck) {
  const Feature ford = feature("road", {.ford = true});
  EXPECT_FALSE(rules("car").follows(ford, true));
  EXPECT_TRUE(rules("truck").follows(ford, true));
  EXPECT_EQ(kmh(rules("truck").along(ford)), 5);
  EXPECT_TRUE(rules("amphibious").follows(feature("road", {.ford = true, .depth_m = 9}), true));
}

TEST_F(RulesTest, SpeedsFollowClassSurfaceAndCover) {
  const Rules truck = rules("truck");
  EXPECT_EQ(kmh(truck.along(feature("road.motorway"))), 85);
  EXPECT_EQ(kmh(truck.along(feature("road"))), 40);
  EXPECT_EQ(kmh(truck.along(feature("road.logging"))), 40);
  EXPECT_EQ(kmh(truck.along({.kind = Kind::kRoad})), 40) << "an overlay's road";
  EXPECT_EQ(kmh(truck.along(feature("road.primary", {.surface = "mud"}))), 10);
  EXPECT_EQ(kmh(truck.across(feature("landcover.forest"))), 3);
  EXPECT_EQ(kmh(truck.easiest_along()), 85);
  EXPECT_EQ(kmh(truck.easiest_across()), 15);
  EXPECT_EQ(rules("foot").across(feature("landcover.forest")).time_factor, 2);
  EXPECT_EQ(kmh(rules("amphibious", {.speed_by_type_kmh = {{"water", 50}}}).easiest_across()), 50);
}

TEST_F(RulesTest, AnyLineMayBePreferredAndGatesAlwaysAre) {
  const Rules boat = rules("truck", {.preferred_types = Types{"river"}});
  EXPECT_TRUE(boat.follows(feature("river.stream"), true));
  EXPECT_FALSE(boat.follows(feature("road"), true));
  EXPECT_TRUE(rules("truck", {.preferred_types = Types{}}).follows(feature("gate"), false));
  const Rules shy = rules("truck", {.impassable_types = Types{"road.motorway"}});
  EXPECT_TRUE(shy.blocks_some_road() && !shy.follows(feature("road.motorway"), true) &&
              shy.follows(feature("road"), true));
  EXPECT_FALSE(boat.blocks_some_road());
}

TEST_F(RulesTest, ARasterMapsByTheFirstRangeThatHoldsAValueAndElseAsItStands) {
  const RasterRule rule{"soil",
                        {{.min = 0.1, .max = 0.1, .speed_kmh = 3.6},
                         {.min = 0, .max = 1, .time_factor = 2},
                         {.min = 9, .closed = true}},
                        RasterValues::kCostFactor};
  const Rules truck = rules("truck", {.rasters = {rule}});
  ASSERT_THAT(std::vector(truck.rasters().begin(), truck.rasters().end()), ElementsAre(0));
  const std::vector<float> values{0.1F, 1, 4, 9, NAN, -2};
  std::vector<float> speed(6, 5);
  std::vector<float> time(6, 1.5);
  std::vector<float> cost(6, 1);
  truck.apply_raster(0, values, speed, time, cost);
  EXPECT_THAT(speed, ElementsAre(1, 5, 5, 5, 5, 5));
  EXPECT_THAT(time, ElementsAre(1.5, 3, 1.5, 1.5, 1.5, 1.5));
  EXPECT_THAT(cost, ElementsAre(1, 1, 4, kRefused, 1, 1));
}

}  // namespace
}  // namespace overland::test
