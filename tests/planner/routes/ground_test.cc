// Heights, geography and the shape of a finished path.
#include <cmath>

#include "tests/support/sketch.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

void expect_heights(const Route& route, double height_m, double within_m) {
  ASSERT_THAT(route, IsFound());
  for (const PathPoint& point : route.path.points) {
    ASSERT_NEAR(point.geodetic.height_m, height_m, within_m) << "after " << point.distance_m << " m";
  }
}

// A ridge or gorge, 200 m wide, running north and south through a plain.
Surface fold(double height_m) {
  return [height_m](PlanePoint p) { return 500 + height_m * std::max(0.0, 1 - std::abs(p.x) / 100); };
}

TEST(Heights, VoidsOfEveryKindNeverEnterAnInterpolation) {
  for (const double stored : {-32768.0, static_cast<double>(NAN), -3.4e38}) {
    for (const auto declared : {std::optional(stored), std::optional<double>()}) {
      const Landscape land({.width_m = 800,
                            .length_m = 800,
                            .height_m = [=](PlanePoint p) { return length(p) < 100 ? stored : 500; },
                            .nodata = declared});
      const Route route = land.plan({-300, 0}, {300, 0}, "truck");
      EXPECT_THAT(route, KeepsAwayFrom({0, 0}, 95));
      expect_heights(route, 500, 0.01);
    }
  }
}

TEST(Heights, GroundBelowSeaLevelIsGround) {
  const Landscape land({.height_m = [](PlanePoint) { return -420.0; }});
  expect_heights(land.plan({-300, 0}, {300, 0}, "truck"), -420, 0.01);
}

TEST(Heights, ARoadSpansAVoid) {
  Landscape land({.height_m = [](PlanePoint p) { return std::abs(p.x) < 60 ? NAN : 500; }});
  land.line("road", {{-200, 100}, {0, 100}, {200, 100}});
  const Route route = land.plan({-300, 0}, {300, 0}, "truck");
  EXPECT_THAT(route, PassesThrough({0, 100}));
  expect_heights(route, 500, 0.01);
}

TEST(Heights, ATunnelAndABridgeFollowTheirEnds) {
  for (const auto& [tag, way, height_m] :
       {std::tuple("tunnel", Way::kTunnel, 150), std::tuple("bridge", Way::kBridge, -150)}) {
    Landscape land({.height_m = fold(height_m)});
    land.line("road", {{-130, 200}, {130, 200}}, {{tag, "yes"}});
    const Route route = land.plan({-400, 0}, {400, 0}, "truck");
    expect_heights(route, 500, 0.05);
    EXPECT_NEAR(route.length_m(way), 260, 15);
  }
}

TEST(Heights, ATunnelOrBridgeCannotBeJoinedFromTheSide) {
  for (const char* tag : {"tunnel", "bridge"}) {
    Landscape land;
    land.line("river", {{0, -1100}, {0, 1100}})
        .line("road", {{-400, 0}, {-100, 0}, {100, 0}, {400, 0}}, {{tag, "yes"}});
    land.line("road", {{-200, -300}, {-200, 300}});
    EXPECT_THAT(land.plan({-100, 2}, {100, 2}, "foot"),
                AllOf(PassesThrough({-400, 0}), PassesThrough({400, 0})))
        << tag;
  }
}

TEST(Heights, ABridgeOfThreeFeaturesKeepsItsDeckAlsoForAStartOnIt) {
  Landscape land({.height_m = fold(-150)});
  land.line("road", {{-130, 0}, {-40, 0}}, kBridge)
      .line("road", {{40, 0}, {-40, 0}}, kBridge)
      .line("road", {{40, 0}, {130, 0}}, kBridge);
  expect_heights(land.plan({-400, 0}, {400, 0}, "truck"), 500, 0.05);

  PlanRequest from_deck = land.request({10, 0}, {400, 0}, "truck");
  from_deck.start.height_m = 501;
  const Route route = land.plan(from_deck);
  expect_heights(route, 500, 0.05);
  EXPECT_THAT(route, HasLength(390, 1));
}

TEST(Heights, AHeightChoosesBetweenADeckAndTheGroundBelow) {
  Landscape land({.height_m = fold(-15)});
  land.line("road", {{-130, 0}, {130, 0}}, kBridge);
  PlanRequest request = land.request({10, 0}, {400, 0}, "foot");
  for (const auto& [height_m, way] :
       {std::pair(std::optional(499.0), Way::kBridge), {487, Way::kOffRoad}, {std::nullopt, Way::kOffRoad}}) {
    request.start.height_m = height_m;
    EXPECT_EQ(land.plan(request).path.points.at(0).way, way);
  }
}

// A path's lane takes the hillside's height at each end of the bridge, which is not that of the centre line.
TEST(Heights, AVehicleThatReplansOnALowBridgeAcrossAHillsideStaysOnIt) {
  Landscape land({.height_m = [](PlanePoint p) { return 1000 + 0.3 * p.y; }});
  land.line("river", {{0, -1100}, {0, 1100}})
      .line("road.primary", {{-300, 0}, {-10, 0}})
      .line("road.primary", {{-10, 0}, {10, 0}}, kBridge)
      .line("road.primary", {{10, 0}, {300, 0}});
  PlanRequest request = land.request({-300, 0}, {300, 0}, "truck");
  request.path.point_spacing_m = 1;
  const Route whole = land.plan(request);
  for (const double x : {-9, -6, -3, 3, 6}) {
    const PathPoint& now = whole.point_nearest({x, 0});
    request.start = land.place(land.local(now.geocentric));
    request.start.height_m = now.geodetic.height_m;
    request.start_heading_deg = now.heading_deg;
    request.start_speed_mps = now.speed_mps;
    const Route rest = land.plan(request);
    ASSERT_THAT(rest, IsFound()) << x;
    EXPECT_EQ(rest.path.points.front().way, Way::kBridge) << x;
    EXPECT_EQ(rest.length_m(Way::kOffRoad), 0) << x;
  }
}

TEST(Heights, AHeadingChoosesBetweenAFlyoverAndARoadAtTheSameHeight) {
  Landscape land;
  land.line("road.primary", {{-300, 0}, {-30, 0}})
      .line("road.primary", {{-30, 0}, {30, 0}}, kBridge)
      .line("road.primary", {{30, 0}, {300, 0}})
      .line("road.primary", {{0, -300}, {0, 300}});
  const auto first_way = [&](PlanePoint from, double heading_deg, PlanePoint to) {
    PlanRequest request = land.request(from, to, "truck");
    request.start_heading_deg = heading_deg;
    request.start_speed_mps = 10;
    const Route route = land.plan(request);
    EXPECT_THAT(route, HasLength(300, 2));
    return route.path.points.at(0).way;
  };
  // Each starts in its own lane, right on the other road's centre line.
  EXPECT_EQ(first_way({0, -1.7}, 90, {300, 0}), Way::kBridge);
  EXPECT_EQ(first_way({1.7, 0}, 0, {0, 300}), Way::kRoad);
}

TEST(Heights, ARoadWithASpikeOnItStaysDrivable) {
  Landscape land({.height_m = [](PlanePoint p) { return distance(p, {5, 5}) < 3 ? 515 : 500; }});
  land.line("road.primary", {{-500, 5}, {500, 5}});
  const Route route = land.plan({-500, 5}, {500, 5}, "truck");
  EXPECT_NEAR(route.length_m(Way::kRoad), 1000, 1);
  EXPECT_LT(route.path.duration_s, 110);
}

TEST(Heights, ARoadAcrossASteepHillsideStaysDrivable) {
  Landscape land({.height_m = [](PlanePoint p) { return 1000 + 0.6 * p.y; }});
  land.line("road", {{-500, 0}, {0, 20}, {500, 0}});
  const Route route = land.plan({-500, 0}, {500, 0}, "truck");
  ASSERT_THAT(route, IsFound());
  EXPECT_NEAR(route.length_m(Way::kRoad), 1000, 2);
  EXPECT_EQ(route.point_nearest({0, 20}).roll_deg, 0);
}

Route walk_between(const Landscape& land, Place from, Place to) {
  PlanRequest request = land.request({}, {}, "foot");
  request.start = from;
  request.goal = to;
  return land.plan(request);
}

TEST(Geography, DegreesAreNotSquareAtSixtyNorth) {
  const Landscape land(
      {.width_m = 2600, .length_m = 2600, .cell_m = 50, .centre = {60, 10}, .crs = Crs::kGeographic});
  EXPECT_THAT(walk_between(land, {60, 10}, {60, 10.01}), HasLength(558.0, 0.1));
  EXPECT_THAT(walk_between(land, {60, 10}, {60.01, 10}), HasLength(1114.1, 0.1));
}

TEST(Geography, GeographicAndUtmCopiesOfAWorldAgree) {
  const auto cost = [](Crs crs) {
    Landscape land(
        {.cell_m = 20,
         .height_m = [](PlanePoint p) { return 500 + 25 * std::sin(p.x / 150) * std::cos(p.y / 190); },
         .centre = {60, 11.5},
         .crs = crs});
    land.area("water", circle({50, 0}, 150));
    return land.plan({-800, -300}, {800, 400}, "foot").path.cost;
  };
  EXPECT_NEAR(cost(Crs::kGeographic) / cost(Crs::kUtm), 1, 0.01);
}

TEST(Geography, TheAntimeridianIsAnOrdinaryPlace) {
  Landscape land({.width_m = 2600, .cell_m = 50, .centre = {-16.8, 180}, .crs = Crs::kGeographic});
  EXPECT_THAT(walk_between(land, {-16.8, 179.99}, {-16.8, -179.99}), HasLength(2132, 0.5));

  // Written to nine decimals, the ends in the middle are at longitudes 180 and -180.
  land.line("road", {{-300, 0}, {-1e-6, 0}}, kBridge).line("road", {{1e-6, 0}, {300, 0}}, kBridge);
  PlanRequest request = land.request({-300, 0}, {300, 0}, "truck");
  request.mover.move_type = MoveType::kRoadsOnly;
  EXPECT_NEAR(land.plan(request).length_m(Way::kBridge), 600, 1);
}

TEST(Geography, ARouteCrossesThePole) {
  Landscape land({.cell_m = 50, .centre = {90, 0}});
  EXPECT_THAT(land.plan({-500, 40}, {500, 40}, "foot"), HasLength(1000, 1));
}

class FlatGround : public ::testing::TestWithParam<std::optional<double>> {};

TEST_P(FlatGround, GivesTheGeodesicInEveryDirection) {
  const Landscape land({.cell_m = 25});
  for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += 5) {
    PlanRequest request =
        land.request({0, 0}, towards(bearing_deg, 777), bearing_deg % 2 == 0 ? "truck" : "foot");
    request.search.grid_bearing_deg = GetParam();
    EXPECT_THAT(land.plan(request), HasLength(777, 0.005 * 777)) << bearing_deg;
  }
}

INSTANTIATE_TEST_SUITE_P(GridBearings, FlatGround, ::testing::Values(std::nullopt, 0, 22.5, 301));

TEST(Shape, ALongerButFasterRoadSurvivesSmoothing) {
  const Sketch map{R"(
    . b . . . . . c .
    . . . . . . . . .
    S a . . . . . d G
  )"};
  const Route route = map.plan("truck");
  EXPECT_THAT(route, PassesThrough(lerp(map.at('b'), map.at('c'), 0.5)));
  EXPECT_GT(route.length_m(Way::kRoad), 600);
  EXPECT_LE(route.path.cost, route.statistics.search_cost * 1.02);
}

// A road that doubles back round a bend of 12 m, with a wall between its two arms.
Landscape hairpin() {
  Line road{{-12, -300}};
  for (int angle = -90; angle <= 90; angle += 15) {
    road.push_back(towards(angle, 12));
  }
  road.push_back({12, -300});
  Landscape land({.width_m = 600, .length_m = 800});
  land.line("road", road).line("barrier", {{0, -500}, {0, 0}});
  return land;
}

TEST(Shape, AHairpinIsDrivenOrMarked) {
  const Landscape land = hairpin();
  PlanRequest request = land.request({-12, -300}, {12, -300}, "truck");
  request.mover.move_type = MoveType::kRoadsOnly;
  const Route driven = land.plan(request);
  ASSERT_THAT(driven, PassesThrough({0, 12}));
  EXPECT_EQ(driven.tight_turns(), 0);
  EXPECT_LT(driven.point_nearest({0, 12}).speed_mps, std::sqrt(1.5 * 18));

  request.mover.mobility.turning_radius_m = 60;
  EXPECT_THAT(land.plan(request), IsFound());
}

TEST(Shape, ATurnIsTightOnlyWhereNoCurveFitsAndThenTakesTime) {
  Landscape land({.width_m = 400, .length_m = 400, .cell_m = 5});
  land.line("barrier", {{-3, -250}, {-3, 3}, {250, 3}}).line("barrier", {{3, -250}, {3, -3}, {250, -3}});
  PlanRequest request = land.request({0, -100}, {100, 0}, "truck", {.turning_radius_m = 25});
  request.search = {.node_spacing_m = 1, .grid_bearing_deg = 0};
  const Route tight = land.plan(request);
  ASSERT_THAT(tight, IsFound());
  EXPECT_THAT(tight.tight_turns(), AllOf(::testing::Ge(1), ::testing::Le(2)));
  EXPECT_GT(tight.path.duration_s, 195 / (15 / 3.6) + 40);

  request.mover.mobility.turning_radius_m = 4;
  EXPECT_EQ(land.plan(request).tight_turns(), 0);
}

TEST(Shape, ARadiusOfZeroPivots) {
  Landscape land;
  land.line("barrier", {{0, -1100}, {0, 200}});
  const Route route = land.plan({-100, 0}, {100, 0}, "tracked", {.turning_radius_m = 0});
  EXPECT_THAT(route, HasLength(2 * std::hypot(100, 201.4), 20));
  EXPECT_EQ(route.tight_turns(), 0);
  EXPECT_LE(route.line.size(), 12);
}

TEST(Slopes, ASteepClimbBecomesAFewLongSwitchbacks) {
  const Landscape land({.cell_m = 20, .height_m = [](PlanePoint p) { return 500 + 0.25 * p.y; }});
  const Route route = land.plan({0, -400}, {0, 400}, "offroad", {.max_grade_percent = 18});
  ASSERT_THAT(route, IsFound());
  EXPECT_THAT(route, HasLength(200 / 0.18, 100));
  EXPECT_EQ(route.tight_turns(), 0);
  int reversals = 0;
  for (std::size_t i = 2; i < route.line.size(); ++i) {
    reversals +=
        (route.line[i].x - route.line[i - 1].x) * (route.line[i - 1].x - route.line[i - 2].x) < 0 ? 1 : 0;
  }
  EXPECT_LE(reversals, 8);
}

TEST(Slopes, UpAndDownHaveTheirOwnLimits) {
  const Landscape land(
      {.height_m = [](PlanePoint p) { return 500 + 0.25 * std::clamp(p.x, -100.0, 100.0); }});
  const MobilityOverrides limits{
      .max_grade_up_percent = 5, .max_grade_down_percent = 30, .max_side_slope_percent = 10};
  EXPECT_THAT(land.plan({300, 0}, {-300, 0}, "truck", limits), HasLength(600, 3));
  const Route uphill = land.plan({-300, 0}, {300, 0}, "truck", limits);
  EXPECT_THAT(uphill, HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(uphill.detail, HasSubstr("slope"));
}

TEST(Slopes, ASideSlopeIsCrossedAslant) {
  const Landscape land({.height_m = [](PlanePoint p) { return 500 + 0.25 * p.y; }});
  const Route level = land.plan({-400, 0}, {400, 0}, "truck");
  ASSERT_THAT(level, HasLength(800, 4));
  EXPECT_NEAR(level.point_nearest({0, 0}).roll_deg, 14.04, 0.5);
  const Route aslant = land.plan({-400, 0}, {400, 0}, "truck", {.max_side_slope_percent = 18});
  EXPECT_THAT(aslant, HasLength(800 * 25 / 18.0, 100));
}

}  // namespace
}  // namespace overland::test
