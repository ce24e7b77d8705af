// A road is a surface with rules.
#include <gtest/gtest.h>

#include "planner/fields/matrix.h"
#include "planner/plan.h"
#include "tests/planner/fields/fields.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr PlanePoint kSouth{0, -280};
constexpr PlanePoint kNorth{0, 280};
const Tags kOneWay{{"oneway", "yes"}};

// A street northwards between houses. Its middle, way 2, is 120 m long, and the way round that is 400 m
// longer.
Landscape street(const std::string& middle_type, const Tags& tags, const Tags& node_tags = {}) {
  Landscape land;
  land.node({}, node_tags)
      .line("road.residential", {{0, -300}, {0, -60}})
      .line(middle_type, {{0, -60}, {0, 0}, {0, 60}}, tags)
      .line("road.residential", {{0, 60}, {0, 300}})
      .line("road.residential", {{0, -60}, {200, -60}, {200, 60}, {0, 60}})
      .area("building", rectangle({3.2, -48}, {188, 48}))
      .area("building", rectangle({-1100, -48}, {-3.2, 48}))
      .area("building", rectangle({212, -48}, {1100, 48}));
  return land;
}

struct Closure {
  std::string name;
  std::string stopped;
  std::string passed;
  std::string rule;  // As a refusal names it.
  bool is_only_law;
  Tags tags;
  Tags node_tags = {};
  std::string type = "road.residential";
};

class ClosedRoad : public ::testing::TestWithParam<Closure> {
 protected:
  const Closure& closure_ = GetParam();
  Landscape land_ = street(closure_.type, closure_.tags, closure_.node_tags);
  PlanRequest stopped_ = land_.request(kSouth, kNorth, closure_.stopped);
};

TEST_P(ClosedRoad, IsNotTravelledAlongOnRoadOrOff) {
  EXPECT_THAT(land_.plan(stopped_), HasLength(950, 20));
  const Route passed = land_.plan(kSouth, kNorth, closure_.passed);
  EXPECT_THAT(passed, HasLength(560, 3));
  EXPECT_THAT(recheck(passed, stopped_.mover).detail, HasSubstr(closure_.rule));
  EXPECT_THAT(land_.plan(kSouth, kNorth, closure_.stopped, {.ignore_traffic_rules = true}),
              HasLength(closure_.is_only_law ? 560 : 950, 20));
}

TEST_P(ClosedRoad, IsNamedWithItsRuleByARefusal) {
  stopped_.mover.move_type = MoveType::kRoadsOnly;
  const Route route = land_.plan(with(stopped_, {.zones = {land_.circle_zone({200, 0}, 20)}}));
  EXPECT_THAT(route, HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(route.detail,
              AllOf(HasSubstr(closure_.rule), HasSubstr(closure_.node_tags.empty() ? "way/2" : "node/1")));
}

INSTANTIATE_TEST_SUITE_P(
    Roads, ClosedRoad,
    ::testing::Values(Closure{"Steps", "tracked", "foot", "a forbidden type", false, {}, {}, "road.steps"},
                      Closure{"OneWay", "car", "foot", "one way", true, {{"oneway", "-1"}}},
                      Closure{"Access", "car", "foot", "no access for cars", true, {{"motorcar", "no"}}},
                      Closure{"Weight", "truck", "car", "weight limit 7.5 t", true, {{"maxweight", "7.5"}}},
                      Closure{"Axle", "truck", "car", "axle load limit 4 t", true, {{"maxaxleload", "4"}}},
                      Closure{"Length", "truck", "car", "length limit 6 m", true, {{"maxlength", "6"}}},
                      Closure{"Height", "truck", "car", "height limit 2.5 m", false, {{"maxheight", "2.5"}}},
                      Closure{"Width", "truck", "car", "width limit 2.1 m", false, {{"maxwidth", "2.1"}}},
                      Closure{"Bollard", "car", "foot", "bollard", false, {}, {{"barrier", "bollard"}}}),
    [](const auto& test) { return test.param.name; });

TEST(Roads, StepsAreNotClimbedInZigzagsWhenThereIsNoOtherWay) {
  const Landscape land = street("road.steps", {});
  PlanRequest request =
      with(land.request(kSouth, kNorth, "car"), {.zones = {land.circle_zone({200, 0}, 20)}});
  request.search.node_spacing_m = 1.5;
  request.search.area_width_m = 60;
  EXPECT_TRUE(land.plan(request).path.points.empty());
}

TEST(Roads, APrivateRoadServesOnlyAnEndThatLiesOnIt) {
  const Landscape land = street("road.service", {{"access", "private"}});
  for (const char* profile : {"car", "truck"}) {
    EXPECT_THAT(land.plan(kSouth, kNorth, profile), HasLength(950, 20));
    EXPECT_EQ(land.plan(kSouth, {0, 30}, profile).length_m(Way::kOffRoad), 0);
  }
}

TEST(Roads, ACarLeavesThemOnlyToReachItsEndAndATruckOnlyWhereThatPays) {
  Landscape land;
  land.line("road.residential", {{0, -900}, {0, 900}, {40, 900}, {40, -900}});
  for (const char* profile : {"car", "truck"}) {
    EXPECT_EQ(land.plan({0, 500}, {40, 500}, profile).length_m(Way::kOffRoad), 0) << profile;
  }
  EXPECT_EQ(land.plan({0, -800}, {40, -800}, "car").length_m(Way::kOffRoad), 0);
  EXPECT_LT(land.plan({0, -800}, {40, -800}, "truck").path.length_m, 80);
  EXPECT_NEAR(land.plan({-120, -500}, {-200, 400}, "car").length_m(Way::kOffRoad), 320, 15);
  EXPECT_GT(land.plan({-15, -300}, {-20, 300}, "truck").length_m(Way::kRoad), 480);
}

TEST(Roads, MotorwaysAndRailwaysAreCrossedOnlyWhereTheMapAllowsOrNothingDoes) {
  for (const char* type : {"road.motorway", "railway.rail"}) {
    Landscape land;
    land.node({}, {}).line(type, {{-1100, 0}, {1100, 0}});
    EXPECT_THAT(land.plan(kSouth, kNorth, "foot"), HasLength(560, 5));
    land.line("road.track", {{600, -20}, {600, 20}}, {{"bridge", "yes"}});
    for (const char* profile : {"foot", "tracked"}) {
      EXPECT_THAT(land.plan(kSouth, kNorth, profile), PassesThrough({600, 0})) << type << profile;
    }
    EXPECT_THAT(land.plan(kSouth, kNorth, "tracked", {.ignore_traffic_rules = true}), HasLength(560, 5));
  }
}

TEST(Roads, AMotorwayIsLeftByItsExit) {
  Landscape land;
  land.line("road.motorway", {{0, -900}, {0, 700}, {0, 900}}, kOneWay)
      .line("road.motorway_link", {{0, 700}, {50, 780}}, kOneWay)
      .line("road.tertiary", {{50, 780}, {120, 780}, {120, -400}});
  EXPECT_THAT(land.plan({0, -800}, {40, -400}, "offroad"), PassesThrough({0, 690}));
}

TEST(Roads, ALostBridgeIsNotPassedAlongItsSpanAndTheRoadUnderItStaysOpen) {
  Landscape land;
  land.node({}, {})
      .line("road.primary", {{0, -400}, {0, -50}})
      .line("road.primary", {{0, -50}, {0, 50}}, {{"bridge", "yes"}})
      .line("road.primary", {{0, 50}, {0, 400}})
      .line("road.tertiary", {{-400, 0}, {400, 0}});
  const Overlay lost{.closed_feature_ids = {"way/2"}};
  EXPECT_THAT(land.plan(with(land.request(kSouth, kNorth, "tracked"), lost)), KeepsAwayFrom({0, 20}, 15));
  const Route under = land.plan(with(land.request({-300, 0}, {300, 0}, "truck"), lost));
  EXPECT_NEAR(under.length_m(Way::kRoad), 600, 1);
}

// Ways 1 and 2 are the south and west arms of a crossroads. A block lies to its north-east.
Landscape crossroads(const Tags& restriction, int to_way) {
  Landscape land;
  land.line("road.residential", {{0, -300}, {0, 0}})
      .line("road.residential", {{0, 0}, {-300, 0}})
      .line("road.residential", {{0, 0}, {0, 60}})
      .line("road.residential", {{0, 60}, {60, 60}, {60, 0}, {0, 0}})
      .restriction({.tags = restriction, .from_way = 1, .to_way = to_way});
  return land;
}

TEST(Turns, ABannedOneIsAvoidedByEveryKindOfCall) {
  constexpr PlanePoint kWest{-280, 0};
  for (const Landscape& land : {crossroads({{"restriction", "no_left_turn"}}, 2),
                                crossroads({{"restriction", "only_straight_on"}}, 3)}) {
    const PlanRequest request = land.request(kSouth, kWest, "car");
    const Route route = land.plan(request);
    EXPECT_THAT(route, HasLength(790, 15));
    EXPECT_THAT(land.plan(kWest, kSouth, "car"), HasLength(555, 6));
    CostField field(field_world(land), field_for(request));
    EXPECT_THAT(follow(land, field, request), HasLength(route.path.length_m, 1));
    FieldCache fields(kRoomyBytes);
    const auto costs = cost_matrix(
        fields, field_world(land),
        {.starts = {request.start}, .goals = {request.goal, request.start}, .mover = request.mover}, {});
    EXPECT_NEAR(costs[0][0].cost, route.statistics.search_cost, 0.5);
    const Route unlawful = land.plan(kSouth, kWest, "car", {.ignore_traffic_rules = true});
    EXPECT_THAT(unlawful, HasLength(558, 6));
    const PathCheck check = recheck(unlawful, request.mover);
    EXPECT_THAT(check.detail, HasSubstr("banned (relation/1"));
    EXPECT_NEAR(check.distance_ahead_m, 280, 8);
  }
}

TEST(Turns, AHeadingOrAViaPointAtTheJunctionOrPastItDoesNotLiftABan) {
  const Landscape land = crossroads({{"restriction", "no_left_turn"}}, 2);
  PlanRequest request = land.request(kSouth, {-280, 0}, "car");
  CostField field(field_world(land), field_for(request));
  for (const double y : {-2.0, 0.0, 10.0}) {
    PlanRequest moving = request;
    moving.start = land.place({0, y});
    moving.start_heading_deg = 0;
    EXPECT_THAT(land.plan(moving), HasLength(512 - y, 15)) << y;
    EXPECT_THAT(follow(land, field, moving), HasLength(512 - y, 15)) << y;
    request.via = {moving.start};
    EXPECT_THAT(land.plan(request), HasLength(790, 15)) << y;
    request.via.clear();
  }
}

TEST(Turns, ABanBindsOnlyThoseItNames) {
  for (const Tags& tags : {Tags{{"restriction:hgv", "no_left_turn"}},
                           Tags{{"restriction", "no_left_turn"}, {"except", "motorcar"}}}) {
    const Landscape land = crossroads(tags, 2);
    EXPECT_LT(land.plan(kSouth, {-280, 0}, "car").path.length_m, 570);
    EXPECT_GT(land.plan(kSouth, {-280, 0}, "truck").path.length_m, 750);
  }
}

TEST(Turns, ABanThroughWaysBindsOnlyThoseWhoComeByItsFirst) {
  Landscape land;
  land.line("road.primary", {{0, -300}, {0, 0}}, kOneWay)
      .line("road.primary", {{0, 0}, {-15, 0}})
      .line("road.primary", {{-15, 0}, {-30, 0}})
      .line("road.primary", {{-30, 0}, {-30, -300}}, kOneWay)
      .line("road.primary", {{0, 0}, {0, 200}, {-30, 200}, {-30, 0}}, kOneWay)
      .line("road.residential", {{300, 0}, {0, 0}})
      .restriction({.tags = {{"restriction", "no_u_turn"}}, .from_way = 1, .to_way = 4, .via_ways = {2, 3}});
  const PlanRequest request = land.request(kSouth, {-30, -280}, "car");
  EXPECT_THAT(land.plan(request), HasLength(985, 10));
  EXPECT_THAT(land.plan({280, 0}, {-30, -280}, "car"), HasLength(588, 6));
  EXPECT_THAT(land.plan(kSouth, {-20, 0}, "car"), HasLength(298, 4));
  CostField field(field_world(land), field_for(request));
  EXPECT_THAT(follow(land, field, request), HasLength(985, 10));
  EXPECT_THAT(
      recheck(land.plan(kSouth, {-30, -280}, "car", {.ignore_traffic_rules = true}), request.mover).detail,
      HasSubstr("no_u_turn"));
}

// Every way across a grid of streets is as long as any other.
TEST(Turns, CostTimeSoAGridOfStreetsIsCrossedWithOne) {
  Landscape land;
  for (int i = 0; i < 5; ++i) {
    land.line("road.residential", points_along({{100.0 * i, -50}, {100.0 * i, 450}}, 50));
    land.line("road.residential", points_along({{-50, 100.0 * i}, {450, 100.0 * i}}, 50));
  }
  EXPECT_EQ(land.plan({0, -30}, {430, 400}, "car").path.steps.size(), 2U);
}

TEST(Ferries, CarryAVehicleInTheirOwnTime) {
  Landscape land;
  land.node({}, {})
      .line("road.primary", {{0, -300}, {0, -100}})
      .line("road.ferry", {{0, -100}, {0, 100}},
            {{"route", "ferry"}, {"motor_vehicle", "yes"}, {"duration", "00:20"}})
      .line("road.primary", {{0, 100}, {0, 300}});
  const PlanResult result = value_of(plan_route(land.world(), {}, land.request(kSouth, kNorth, "car")));
  ASSERT_EQ(result.path.steps.size(), 3U);
  EXPECT_EQ(result.path.steps[1].type, "road.ferry");
  EXPECT_NEAR(result.path.steps[1].duration_s, 1200, 30);
}

}  // namespace
}  // namespace overland::test
