// Move types, traffic rules, rasters, tasks, delivered points and users' metrics.
#include <cmath>

#include "planner/metrics/plugin.h"
#include "planner/plan.h"
#include "tests/support/sketch.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

PlanRequest moving(PlanRequest request, MoveType move_type) {
  request.mover.move_type = move_type;
  return request;
}

TEST(MoveTypes, EachKeepsToItsGroundAndAllCrossByTheBridge) {
  const Sketch map{R"(
    . . . . . ~ . . . . .
    . b . . c = d . . e .
    . . . . . ~ . . . . .
    S a . . . ~ . . . f G
  )"};
  const Route both = map.plan("truck");
  EXPECT_THAT(both, PassesThrough(map.at('=')));
  EXPECT_GT(both.length_m(Way::kRoad), 400);
  EXPECT_GT(both.length_m(Way::kOffRoad), 190);

  PlanRequest on_roads = moving(map.request("truck"), MoveType::kRoadsOnly);
  on_roads.path.centre_line = true;
  const Route by_road = map.plan(on_roads);
  EXPECT_THAT(by_road, HasLength(1200, 15));
  EXPECT_NEAR(by_road.start_offset_m, 100, 0.5);

  const Route across = map.plan(moving(map.request("truck"), MoveType::kCrossCountry));
  EXPECT_THAT(across, AllOf(PassesThrough(map.at('=')), HasLength(200 + 2 * std::hypot(400, 200), 20)));
  EXPECT_LT(across.length_m(Way::kRoad), 50);
}

TEST(MoveTypes, RoadsOnlyNeedsRoadsThatMeet) {
  const Sketch map{"a S b . d G e"};
  EXPECT_THAT(map.plan(moving(map.request("truck"), MoveType::kRoadsOnly)),
              HasOutcome(Outcome::kUnreachable));
  const Sketch roadless{"S . G"};
  EXPECT_THAT(roadless.plan(moving(roadless.request("truck"), MoveType::kRoadsOnly)).detail,
              HasSubstr("road"));
}

// Two ways over a river: straight ahead, with the type and tags given, and a plain road far to the north.
class Crossings {
 public:
  Crossings(const std::string& type, const Tags& tags) {
    land_.line("river", {{0, -1100}, {0, 1100}}).line(type, {{-300, 0}, {300, 0}}, tags);
    land_.line("road", {{-300, 0}, {-300, 400}, {300, 400}, {300, 0}});
  }

  // Eastwards if `sense` is 1, and westwards if -1.
  bool goes_straight(const std::string& profile, const MobilityOverrides& overrides = {},
                     double sense = 1) const {
    const Route route = land_.plan({-300 * sense, 0}, {300 * sense, 0}, profile, overrides);
    EXPECT_THAT(route, IsFound());
    return route.gap_m({0, 0}) < 10;
  }

 private:
  Landscape land_;
};

TEST(TrafficRules, OneWayRoadsBindVehiclesUnlessTheyIgnoreTheRules) {
  const Crossings forward("road", {{"oneway", "yes"}});
  EXPECT_TRUE(forward.goes_straight("truck"));
  EXPECT_FALSE(forward.goes_straight("truck", {}, -1));
  EXPECT_TRUE(forward.goes_straight("truck", {.ignore_traffic_rules = true}, -1));
  EXPECT_TRUE(forward.goes_straight("foot", {}, -1));
  EXPECT_FALSE(Crossings("road", {{"oneway", "-1"}}).goes_straight("truck"));
}

TEST(TrafficRules, WeightWidthAndFordsTurnBackThoseTheyShould) {
  const Crossings weak("road", {{"maxweight", "7.5"}, {"bridge", "yes"}});
  EXPECT_FALSE(weak.goes_straight("truck"));
  EXPECT_TRUE(weak.goes_straight("truck", {.mass_t = 7.5}));
  const Crossings narrow("road", {{"width", "2"}});
  EXPECT_FALSE(narrow.goes_straight("truck"));
  EXPECT_TRUE(narrow.goes_straight("car"));
  const Crossings ford("road", {{"ford", "yes"}, {"depth", "1"}});
  EXPECT_FALSE(ford.goes_straight("truck", {.speed_by_type_kmh = {{"river", 40}}}));
  EXPECT_TRUE(ford.goes_straight("tracked", {.speed_by_type_kmh = {{"river", 40}}}));
}

TEST(TrafficRules, ATruckNeverTakesStepsOrAFootpath) {
  for (const char* type : {"road.steps", "road.footway", "road.path"}) {
    const Crossings crossings(type, {});
    EXPECT_FALSE(crossings.goes_straight("truck", {.ignore_traffic_rules = true})) << type;
    EXPECT_TRUE(crossings.goes_straight("foot")) << type;
  }
}

TEST(TrafficRules, ASpeedLimitIsKept) {
  Landscape land;
  land.line("road.primary", {{-900, 0}, {900, 0}}, {{"maxspeed", "36"}});
  EXPECT_NEAR(land.plan({-900, 0}, {900, 0}, "car").path.duration_s, 180 + 10.0 / 4 + 10.0 / 6, 0.5);
  EXPECT_LT(land.plan({-900, 0}, {900, 0}, "car", {.ignore_traffic_rules = true}).path.duration_s, 110);
}

TEST(LandCover, SlowsThoseWhoEnterIt) {
  const Sketch wood{R"(
    . . . . . . .
    S . % % % . G
    . . . . . . .
  )"};
  EXPECT_THAT(wood.plan("truck"), KeepsAwayFrom({0, 0}, 40));
  const Sketch belt{"S . % % % . G"};
  const Route through = belt.plan("truck");
  EXPECT_NEAR(through.point_nearest({-150, 0}).speed_mps, 3 / 3.6, 0.05);
  for (const PlanePoint edge : {PlanePoint{-150, 0}, PlanePoint{150, 0}}) {
    EXPECT_NEAR(through.point_nearest(edge).distance_m, 300 + edge.x, 0.1);
  }
  EXPECT_NEAR(through.path.duration_s, 300 / (15 / 3.6) + 300 / (3 / 3.6), 10);
  EXPECT_THAT(belt.plan("car"), HasOutcome(Outcome::kUnreachable));
}

TEST(Rasters, SlowChargeOrCloseTheGround) {
  Landscape land;
  land.raster("soil", [](PlanePoint p) { return std::abs(p.x) < 100 ? 3 : p.x > 300 ? NAN : 1; });
  const auto plan = [&](RasterRange range) {
    range.min = range.max = 3;
    return land.plan({-500, 0}, {500, 0}, "truck", {.rasters = {{"soil", {range}}}});
  };
  const Path open = plan({}).path;
  EXPECT_NEAR(plan({.time_factor = 2}).path.duration_s - open.duration_s, 48, 5);
  EXPECT_NEAR(plan({.speed_kmh = 5}).path.duration_s - open.duration_s, 96, 10);
  EXPECT_NEAR(plan({.cost_factor = 3}).path.cost / open.cost, 1.4, 0.04);
  EXPECT_NEAR(plan({.cost_factor = 3}).path.duration_s, open.duration_s, 0.5);
  EXPECT_THAT(plan({.closed = true}), HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(plan({.closed = true}).detail, HasSubstr("soil"));
  land.line("road", {{-200, 300}, {200, 300}});
  EXPECT_THAT(plan({.closed = true}), PassesThrough({0, 300}));
}

TEST(Headings, AMovingEntityReplansWithoutAKink) {
  const Landscape land;
  for (int heading_deg = 0; heading_deg < 360; heading_deg += 45) {
    PlanRequest request = land.request({0, 0}, {300, 0}, "truck");
    request.start_heading_deg = heading_deg;
    request.goal_heading_deg = 315 - heading_deg;
    const Route route = land.plan(request);
    ASSERT_THAT(route, HasLength(345, 45));
    EXPECT_EQ(route.tight_turns(), 0) << heading_deg;
    EXPECT_NEAR(std::remainder(route.path.points.front().heading_deg - heading_deg, 360), 0, 0.01);
    EXPECT_GT(route.path.points.front().speed_mps, 1);
  }
}

TEST(Headings, FacingAWallBacksAwayOrTurnsOnTheSpot) {
  Landscape land;
  land.line("barrier", {{-4, -100}, {-4, 100}});
  PlanRequest request = land.request({0, 0}, {300, 0}, "truck");
  request.start_heading_deg = 270;
  EXPECT_TRUE(land.plan(request).path.points.at(0).reversing);
  request.mover.mobility.max_reverse_speed_kmh = 0;
  const Route route = land.plan(request);
  EXPECT_THAT(route, IsFound());
  EXPECT_EQ(route.tight_turns(), 1);
}

TEST(Tasks, ViaPointsGetALegEachAndASmoothPass) {
  const Landscape land;
  PlanRequest request = land.request({-500, 0}, {500, 0}, "truck");
  request.via = {land.place({0, 400}), land.place({0, -300})};
  const Route route = land.plan(request);
  ASSERT_THAT(route, AllOf(PassesThrough({0, 400}, 0.1), PassesThrough({0, -300}, 0.1), HasLength(1945, 25)));
  EXPECT_EQ(route.tight_turns(), 0);
  ASSERT_EQ(route.path.legs.size(), 3);
  EXPECT_NEAR(route.path.legs[1].length_m, 712, 13);
  EXPECT_GT(route.path.points[route.path.legs[0].last_point].speed_mps, 2);
}

TEST(Tasks, ARoundTripAndARepeatedViaPointAreRoutes) {
  const Landscape land;
  PlanRequest request = land.request({0, 0}, {0, 0}, "truck");
  request.via = {land.place({0, 300}), land.place({0, 300})};
  const Route route = land.plan(request);
  EXPECT_THAT(route, HasLength(630, 30));
  EXPECT_EQ(route.tight_turns(), 0);
}

TEST(Tasks, ABlockedViaPointIsMovedOrNamed) {
  Landscape land;
  land.area("water", circle({0, 300}, 60));
  PlanRequest request = land.request({-500, 0}, {500, 0}, "foot");
  request.via = {land.place({0, 250})};
  EXPECT_NEAR(land.plan(request).via_offsets_m.at(0), 11, 1.5);
  request.search.snap_radius_m = 0;
  EXPECT_THAT(land.plan(request).detail, AllOf(HasSubstr("Via point 1"), HasSubstr("water")));
}

TEST(Tasks, AGoalRadiusEndsTheRouteEarlyEvenIfTheGoalItselfIsCutOff) {
  Landscape land;
  land.area("water", circle({500, 0}, 150));
  PlanRequest request = land.request({-500, 0}, {500, 0}, "truck");
  request.goal_radius_m = 200;
  EXPECT_THAT(land.plan(request), HasLength(805, 6));
  request.goal_radius_m = 1200;
  EXPECT_THAT(land.plan(request), HasLength(0, 0));
}

TEST(Points, ComeAtAFixedSpacingOrAsAFewControlPointsOfTheSameRoute) {
  Landscape land({.height_m = [](PlanePoint p) { return 500 + 4 * std::sin(p.x / 30); }});
  land.area("water", rectangle({-100, -300}, {100, 100}));
  PlanRequest request = land.request({-500, 0}, {500, 0}, "truck");
  const Route full = land.plan(request);

  request.path = {.point_spacing_m = 7, .height_offset_m = 1.5};
  const Route spaced = land.plan(request);
  ASSERT_THAT(spaced, HasLength(full.path.length_m, 1e-6));
  for (std::size_t i = 0; i + 1 < spaced.line.size(); ++i) {
    ASSERT_NEAR(spaced.path.points[i].distance_m, 7.0 * static_cast<double>(i), 1e-6);
    ASSERT_LT(full.gap_m(spaced.line[i]), 0.01);
  }

  request.path = {.control_points_only = true};
  const Route sparse = land.plan(request);
  EXPECT_THAT(sparse, KeepsAwayFrom({0, 100}, 0.5));
  EXPECT_LE(sparse.line.size(), full.line.size() / 3);
  EXPECT_EQ(sparse.path.duration_s, full.path.duration_s);
}

TEST(Points, SlowDownAndPitchUpOnAClimb) {
  const Landscape land({.height_m = [](PlanePoint p) { return 500 + 0.28 * std::max(0.0, p.x - 5); }});
  PlanRequest request = land.request({-500, 0}, {505, 0}, "truck");
  request.path.point_spacing_m = 10;
  const Route route = land.plan(request);
  ASSERT_THAT(route, IsFound());
  EXPECT_NEAR(route.point_nearest({-250, 0}).speed_mps, 15 / 3.6, 0.01);
  EXPECT_NEAR(route.point_nearest({250, 0}).speed_mps, 3.29, 0.03);
  EXPECT_NEAR(route.point_nearest({250, 0}).pitch_deg, 15.64, 0.1);
  EXPECT_NEAR(route.path.ascent_m, 140, 0.1);
  EXPECT_NEAR(route.path.steepest_grade_percent, 28, 0.3);
}

class UsersMetrics : public ::testing::Test {
 protected:
  UsersMetrics() {
    value_of(load_metric_plugin(PLUGIN_FOLDER "/example/libthreat.so", metrics));
    value_of(load_metric_plugin(PLUGIN_FOLDER "/libfaulty_plugin.so", metrics));
    value_of(load_metric_plugin(PLUGIN_FOLDER "/libcover.so", metrics));
  }

  PlanRequest request(const std::string& metric, const MetricParameters& parameters) const {
    PlanRequest asked = land.request({-600, 0}, {600, 0}, "foot");
    asked.mover.metric = metric;
    asked.mover.metric_parameters = parameters;
    return asked;
  }

  Landscape land;
  MetricRegistry metrics;
};

TEST_F(UsersMetrics, TheExampleKeepsAwayFromItsThreat) {
  const Place threat = land.place({0, -20});
  const Route route = land.plan(request("threat", {{"latitude_deg", threat.latitude_deg},
                                                   {"longitude_deg", threat.longitude_deg},
                                                   {"range_m", 150}}),
                                metrics);
  EXPECT_THAT(route, AllOf(KeepsAwayFrom({0, -20}, 250), PassesThrough({0, 320}, 80)));
}

TEST_F(UsersMetrics, TheManualsKeepsToTheForestAndOutOfTheMud) {
  land.area("landcover.forest", rectangle({-650, 100}, {650, 400})).raster("mud", [](PlanePoint p) {
    return distance(p, {0, 100}) < 150 ? 1 : 0;
  });
  EXPECT_THAT(land.plan(request("cover", {}), metrics),
              AllOf(KeepsAwayFrom({0, 100}, 135), PassesThrough({0, 260}, 30)));
}

TEST_F(UsersMetrics, DearTurnsMakeTheSearchPreferALongerRoadWithFewer) {
  land.line("road", {{-600, 0},
                     {-400, 0},
                     {-400, 30},
                     {-200, 30},
                     {-200, 0},
                     {0, 0},
                     {0, 30},
                     {200, 30},
                     {200, 0},
                     {600, 0}});
  land.line("road", {{-600, 0}, {0, -600}, {600, 0}});
  const auto plan = [&](double right_angle_s) {
    return land.plan(
        moving(request("threat", {{"weight", 0}, {"right_angle_s", right_angle_s}}), MoveType::kRoadsOnly),
        metrics);
  };
  const double s_per_m = 3.6 / 15;
  EXPECT_NEAR(plan(5).statistics.search_cost, 1320 * s_per_m + 8 * 5, 1);
  EXPECT_NEAR(plan(50).statistics.search_cost, 1200 * std::sqrt(2) * s_per_m + 50, 1);
  EXPECT_THAT(plan(50), PassesThrough({0, -600}));
}

TEST_F(UsersMetrics, ABadCostOrAnExceptionFailsThatRequestOnly) {
  for (const MetricParameters& mistake : std::vector<MetricParameters>{
           {{"cost_per_m", -1}}, {{"root_of", -1}}, {{"throws", 2}}, {{"time_per_m", -1}}}) {
    const auto result = plan_route(land.world(), metrics, request("faulty", mistake));
    ASSERT_FALSE(result) << mistake.begin()->first;
    EXPECT_EQ(result.error().kind, ErrorKind::kBadMetric);
    EXPECT_THAT(result.error().message, ::testing::StartsWith("metric: "));
  }
  EXPECT_THAT(land.plan(request("faulty", {}), metrics), HasLength(1200, 1)) << "with a bound of zero";
}

}  // namespace
}  // namespace overland::test
