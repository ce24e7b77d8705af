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
    for (const char* type :
         {"road", "road.primary", "road.motorway", "road.steps", "road.footway", "road.logging",
          "road.busway", "road.via_ferrata", "river", "river.stream", "gate"}) {
      land.line(type, {{x, -50}, {x, 0}});
      x += 16;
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

  Feature road(const RoadAttributes& attributes) {
    return feature("road", {.road_attributes = std::make_shared<const RoadAttributes>(attributes)});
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

TEST_F(RulesTest, PhysicalLimitsHoldWhateverTheSwitchSaysAndNameThemselves) {
  const std::vector<std::pair<RoadAttributes, std::string>> limits{
      {{.max_height_m = 2.2F}, "height limit 2.2 m"},
      {{.max_width_m = 2}, "width limit 2 m"},
      {{.wheeled_load_class = 12, .tracked_load_class = 30}, "load class 12"},
      {{.obstructed = {false, false, true}, .obstruction = "bollard"}, "bollard"}};
  for (const auto& [attributes, reason] : limits) {
    EXPECT_EQ(rules("truck", {.ignore_traffic_rules = true}).why_closed(road(attributes), true), reason);
    EXPECT_TRUE(rules("car").follows(road(attributes), true)) << reason;
    EXPECT_TRUE(rules("foot").follows(road(attributes), true)) << reason;
  }
  EXPECT_TRUE(rules("tracked").follows(road(limits[2].first), true));
  EXPECT_TRUE(rules("truck", {.load_class = 12}).follows(road(limits[2].first), true));
  EXPECT_TRUE(rules("truck", {.height_m = 2.2}).follows(road(limits[0].first), true));
}

TEST_F(RulesTest, LegalLimitsStopATruckUnlessItIgnoresThem) {
  const std::vector<std::pair<RoadAttributes, std::string>> limits{
      {{.access = {Access::kYes, Access::kYes, Access::kNo}}, "no access for vehicles over 3.5 t"},
      {{.max_length_m = 6}, "length limit 6 m"},
      {{.max_axle_load_t = 5}, "axle load limit 5 t"},
      {{.max_hgv_weight_t = 1}, "weight limit 1 t"}};
  for (const auto& [attributes, reason] : limits) {
    EXPECT_EQ(rules("truck").why_closed(road(attributes), true), reason);
    EXPECT_EQ(rules("truck", {.ignore_traffic_rules = true}).why_closed(road(attributes), true), "");
    EXPECT_TRUE(rules("car").follows(road(attributes), true)) << reason;
  }
  EXPECT_TRUE(rules("truck").follows(road({.max_axle_load_t = 8}), true));
  EXPECT_FALSE(rules("truck", {.mass_t = 20}).follows(road({.max_axle_load_t = 8}), true));
}

TEST_F(RulesTest, PrivateAndFarmRoadsAreNoThroughRoutes) {
  const Feature drive = road({.access = {Access::kPrivate, Access::kPrivate, Access::kPrivate}});
  const Feature farm = road({.access = {Access::kYes, Access::kFarmTraffic, Access::kFarmTraffic}});
  for (const char* profile : {"foot", "car", "truck"}) {
    EXPECT_TRUE(rules(profile).follows(drive, true) && rules(profile).is_destination_only(drive)) << profile;
    EXPECT_FALSE(rules(profile, {.ignore_traffic_rules = true}).is_destination_only(drive)) << profile;
    EXPECT_EQ(rules(profile).is_destination_only(farm), std::string(profile) == "car") << profile;
  }
}

TEST_F(RulesTest, AWalkerKeepsOnlyTheRulesForWalkers) {
  const Rules foot = rules("foot");
  EXPECT_TRUE(foot.follows(feature("road", {.oneway = Oneway::kReversible, .max_weight_t = 0.01F}), true));
  EXPECT_EQ(foot.why_closed(road({.access = {Access::kNo}}), true), "no access for pedestrians");
  EXPECT_EQ(foot.why_closed(road({.sac_scale = 5}), true), "needs climbing");
  EXPECT_TRUE(foot.follows(road({.sac_scale = 4, .smoothness = Smoothness::kImpassable}), true));
  EXPECT_EQ(foot.why_closed(feature("road.via_ferrata"), true), "a forbidden type");
}

TEST_F(RulesTest, VehiclesKeepOffWhatIsNoOrdinaryRoad) {
  for (const char* profile : {"car", "truck"}) {
    for (const Feature& line :
         {feature("road.busway"), road({.ice_road = true}), road({.smoothness = Smoothness::kImpassable}),
          feature("road", {.oneway = Oneway::kReversible})}) {
      EXPECT_FALSE(rules(profile).follows(line, true) || rules(profile).follows(line, false)) << profile;
    }
  }
  EXPECT_EQ(kmh(rules("tracked").along(road({.smoothness = Smoothness::kImpassable}))), 5);
}

TEST_F(RulesTest, TrackGradeSmoothnessAndFerriesSetTheSpeed) {
  EXPECT_EQ(kmh(rules("car").along(road({.track_grade = 4}))), 25);
  EXPECT_EQ(kmh(rules("car").along(road({.track_grade = 1, .smoothness = Smoothness::kHorrible}))), 10);
  EXPECT_EQ(kmh(rules("foot").along(road({.smoothness = Smoothness::kVeryHorrible}))), 15);
  EXPECT_EQ(kmh(rules("car", {.ignore_traffic_rules = true}).along(road({.ferry_speed_mps = 2.5F}))), 9);
}

TEST_F(RulesTest, ATurnRestrictionBindsItsOwnModes) {
  const TurnRestriction lorries{.modes = {false, false, true}};
  EXPECT_TRUE(rules("truck").obeys(lorries));
  EXPECT_TRUE(rules("car", {.mass_t = 4}).obeys(lorries));
  EXPECT_FALSE(rules("car").obeys(lorries));
  EXPECT_FALSE(rules("truck", {.ignore_traffic_rules = true}).obeys(lorries));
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
