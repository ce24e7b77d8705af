// Barriers, water and zones. Landscape::plan also holds every path to every promise and limit.
#include <cmath>

#include "tests/support/sketch.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class ThinRiver : public ::testing::TestWithParam<int> {};

TEST_P(ThinRiver, StopsEveryRouteUntilABridgeIsBuiltFarToOneSide) {
  const PlanePoint along = towards(GetParam(), 1);
  const PlanePoint across = towards(GetParam() + 90, 1);
  Landscape land({.cell_m = 20});
  land.line("river", {-1500 * along, 1500 * along});
  PlanRequest request = land.request(-103 * across, 97 * across, "truck");
  request.search = {.node_spacing_m = 20, .grid_bearing_deg = 0};
  const Route cut_off = land.plan(request);
  EXPECT_THAT(cut_off, HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(cut_off.detail, HasSubstr("river"));

  land.line("road", {850 * along - 30 * across, 850 * along + 30 * across}, kBridge);
  EXPECT_THAT(land.plan(request), PassesThrough(850 * along));
  request.search = {};
  EXPECT_THAT(land.plan(request), PassesThrough(850 * along));
}

INSTANTIATE_TEST_SUITE_P(Every15Degrees, ThinRiver, ::testing::Range(0, 180, 15));

TEST(Rivers, TruckDetoursToTheBridge) {
  const Sketch map{R"(
    S . ~ . G
    . . ~ . .
    . a = b .
  )"};
  const Route route = map.plan("truck");
  EXPECT_THAT(route, PassesThrough(map.at('=')));
  EXPECT_NEAR(route.length_m(Way::kBridge), 200, 25);
  EXPECT_EQ(route.tight_turns(), 0);
}

TEST(Rivers, ARoadCrossesWithNoBridgeTagButLendsNoPassToThoseBesideIt) {
  Landscape land;
  land.line("river", {{0, -1100}, {0, 1100}})
      .line("road", {{-3, -300}, {-3, 300}})
      .line("road", {{3, -300}, {3, 300}});
  EXPECT_THAT(land.plan({-200, 0}, {200, 0}, "truck"), HasOutcome(Outcome::kUnreachable));
  land.line("road", {{-50, 600}, {50, 600}});
  EXPECT_THAT(land.plan({-200, 0}, {200, 0}, "truck"), PassesThrough({0, 600}));
}

TEST(Rivers, ACulvertBlocksNothing) {
  Landscape land;
  land.line("river", {{0, -1100}, {0, 200}})
      .line("river", {{0, 200}, {0, 300}}, {{"tunnel", "culvert"}})
      .line("river", {{0, 300}, {0, 1100}});
  EXPECT_THAT(land.plan({-200, 0}, {200, 0}, "truck"), PassesThrough({0, 250}, 50));
}

TEST(Rivers, AreWadedByThoseWhoCan) {
  Landscape land;
  land.line("river", {{0, -1100}, {0, 1100}}, {{"depth", "1"}, {"width", "60"}});
  EXPECT_THAT(land.plan({-200, 0}, {200, 0}, "truck"), HasOutcome(Outcome::kUnreachable));
  const Route waded = land.plan({-200, 0}, {200, 0}, "tracked");
  EXPECT_THAT(waded, HasLength(400, 4));
  EXPECT_NEAR(waded.length_m(Way::kWater), 60, 20);
}

TEST(Lakes, AreSwumOnlyByASwimmer) {
  const Sketch map{R"(
    . . @ @ . .
    S . @ @ . G
    . . @ @ . .
  )"};
  EXPECT_THAT(map.plan("tracked"), HasOutcome(Outcome::kUnreachable));
  const Route swum = map.plan("amphibious");
  EXPECT_THAT(swum, HasLength(500, 5));
  EXPECT_NEAR(swum.length_m(Way::kWater), 200, 20);
  EXPECT_GT(swum.path.duration_s, 180 / (5.8 / 3.6));
  EXPECT_THAT(map.plan("amphibious", {.impassable_types = Types{"water"}}),
              HasOutcome(Outcome::kUnreachable));
}

TEST(Barriers, AOneCellCliffOrVoidCannotHideBetweenNodes) {
  for (const double wall_m : {530.0, 470.0, static_cast<double>(NAN)}) {
    const Landscape land({.width_m = 1000, .length_m = 1000, .height_m = [=](PlanePoint p) {
                            return p.x > 20 && p.x < 30 ? wall_m : 500;
                          }});
    for (const double bearing_deg : {0.0, 20.0, 45.0}) {
      PlanRequest request = land.request({-300, 0}, {300, 0}, "truck");
      request.search = {.node_spacing_m = 50, .grid_bearing_deg = bearing_deg};
      EXPECT_THAT(land.plan(request), HasOutcome(Outcome::kUnreachable)) << wall_m << " at " << bearing_deg;
    }
  }
}

TEST(Barriers, ThePathKeepsItsClearanceRoundAnLShapedWall) {
  Landscape land;
  land.line("barrier", {{0, -400}, {0, 100}, {-300, 100}});
  for (const double clearance_m : {0.0, 1.2, 15.0}) {
    for (const char* profile : {"foot", "truck"}) {
      const Route route = land.plan({-50, 50}, {50, 150}, profile, {.clearance_m = clearance_m});
      EXPECT_THAT(route, AllOf(KeepsAwayFrom({-300, 100}, clearance_m - 0.05), HasLength(660, 55)))
          << profile << clearance_m;
      EXPECT_EQ(route.tight_turns(), 0);
    }
  }
}

TEST(Barriers, ATwoMetreGapPassesAWalkerAndStopsATruck) {
  Landscape land({.width_m = 100, .length_m = 100, .cell_m = 2});
  land.line("barrier", {{0, -60}, {0, 9}}).line("barrier", {{0, 11}, {0, 60}});
  const auto plan = [&](const char* profile) {
    PlanRequest request = land.request({-30, 0}, {30, 0}, profile);
    request.search.node_spacing_m = 0.5;
    return land.plan(request);
  };
  EXPECT_THAT(plan("foot"), PassesThrough({0, 10}, 0.7));
  EXPECT_THAT(plan("truck"), HasOutcome(Outcome::kUnreachable));
}

TEST(Barriers, AGateIsFoundByNodesFarWiderThanIt) {
  Landscape land;
  land.line("barrier", {{7, -1100}, {7, 211}})
      .line("barrier", {{7, 215}, {7, 1100}})
      .line("gate", {{2, 213}, {12, 213}});
  PlanRequest request = land.request({-300, 0}, {300, 0}, "truck");
  request.search.node_spacing_m = 50;
  EXPECT_THAT(land.plan(request), PassesThrough({7, 213}, 1));
  request.mover.mobility.clearance_m = 2.5;
  EXPECT_THAT(land.plan(request), HasOutcome(Outcome::kUnreachable));
}

TEST(Barriers, AWalledInEndIsTriedWithFinerNodes) {
  Landscape land({.width_m = 6000, .length_m = 2000, .cell_m = 30});
  land.line("barrier", {{2460, 13}, {2460, 50}, {2560, 50}, {2560, -50}, {2460, -50}, {2460, 9}});
  EXPECT_THAT(land.plan({-2500, 300}, {2530, -20}, "foot"), PassesThrough({2460, 11}, 2));
}

class Zones : public ::testing::Test {
 protected:
  Route plan(PlanePoint from, PlanePoint to, const Overlay& overlay, const SearchOptions& search = {}) const {
    PlanRequest request = with(land.request(from, to, "truck"), overlay);
    request.search = search;
    return land.plan(request);
  }

  static double escaping_m(const Route& route) {
    return std::ranges::find(route.path.points, false, &PathPoint::escaping)->distance_m;
  }

  Landscape land{{.width_m = 2400}};
};

TEST_F(Zones, AnEntityInsideOneLeavesByTheShortestWayAndStaysOut) {
  const Route route = plan({-250, 0}, {700, 0}, {.zones = {land.circle_zone({0, 0}, 300)}});
  ASSERT_THAT(route, IsFound());
  EXPECT_NEAR(escaping_m(route), 60, 20);
  EXPECT_EQ(route.start_offset_m, 0);
}

TEST_F(Zones, WithBothEndsInsideOneTheGoalIsMovedOrBlocked) {
  const Overlay overlay{.zones = {land.circle_zone({0, 0}, 300)}};
  const Route moved = plan({-250, 0}, {260, 0}, overlay);
  ASSERT_THAT(moved, IsFound());
  EXPECT_NEAR(moved.goal_offset_m, 45, 5);
  EXPECT_TRUE(moved.path.points.front().escaping);
  const Route blocked = plan({-250, 0}, {50, 0}, overlay);
  EXPECT_THAT(blocked, HasOutcome(Outcome::kGoalBlocked));
  EXPECT_THAT(blocked.detail, HasSubstr("zone"));
}

TEST_F(Zones, AHoleIsOpenGroundThatCannotBeReachedFromOutside) {
  const Overlay overlay{.zones = {land.polygon_zone(
                            {rectangle({-400, -400}, {400, 400}), rectangle({-200, -200}, {200, 200})})}};
  const Route within = plan({-100, 0}, {100, 0}, overlay);
  ASSERT_THAT(within, HasLength(200, 1));
  EXPECT_FALSE(within.path.points.front().escaping);
  EXPECT_THAT(plan({-700, 0}, {0, 0}, overlay), HasOutcome(Outcome::kUnreachable));
}

TEST_F(Zones, OneSmallerThanTheNodeSpacingIsStillAvoided) {
  EXPECT_THAT(plan({-500, 0}, {500, 0}, {.zones = {land.circle_zone({25, 0}, 4)}}, {.node_spacing_m = 50}),
              KeepsAwayFrom({25, 0}, 3.98));
}

TEST_F(Zones, ABufferedLineClosesItsWholeLength) {
  const Zone strip{
      ZoneBuffer{{land.surface({0, -1200}), land.surface({0, 0}), land.surface({100, 400})}, 30}};
  EXPECT_THAT(plan({-300, 0}, {400, 0}, {.zones = {strip}}), PassesThrough({100, 435}, 25));
}

TEST_F(Zones, ACostlyOneIsSkirtedWhenThatIsCheaperAndTakesNoLonger) {
  const Route open = plan({-500, 0}, {500, 0}, {});
  EXPECT_THAT(plan({-500, 0}, {500, 0}, {.zones = {land.circle_zone({0, 0}, 200, 5)}}),
              KeepsAwayFrom({0, 0}, 180));
  const Route through =
      plan({-500, 0}, {500, 0}, {.zones = {land.polygon_zone({rectangle({-100, -1100}, {100, 1100})}, 2)}});
  EXPECT_NEAR(through.path.cost / open.path.cost, 1.2, 0.02);
  EXPECT_NEAR(through.path.duration_s, open.path.duration_s, 0.5);
}

TEST_F(Zones, ClosingTheMiddleOfARoadLeavesBothHalvesUsable) {
  land.line("road.primary", {{-1000, 0}, {1000, 0}});
  const Route route = plan({-1000, 0}, {1000, 0}, {.zones = {land.circle_zone({0, 0}, 50)}});
  EXPECT_THAT(route, AllOf(PassesThrough({-400, 0}), PassesThrough({400, 0}), KeepsAwayFrom({0, 0}, 49.9)));
  EXPECT_GT(route.length_m(Way::kRoad), 1700);
}

TEST_F(Zones, ClosingARoadByItsIdLeavesTheFlyoverOpen) {
  land.line("road", {{-500, 0}, {500, 0}}, {{"id", "low"}});
  land.line("road", {{0, -500}, {0, -40}})
      .line("road", {{0, -40}, {0, 40}}, kBridge)
      .line("road", {{0, 40}, {0, 500}});
  const Overlay overlay{.closed_feature_ids = {land.world().features().all().front().id}};
  EXPECT_NEAR(plan({0, -500}, {0, 500}, overlay).length_m(Way::kBridge), 80, 1);
  EXPECT_NEAR(plan({-500, 0}, {500, 0}, {}).length_m(Way::kRoad), 1000, 1);
  const Route closed = plan({-500, 0}, {500, 0}, overlay);
  EXPECT_THAT(closed, IsFound());
  EXPECT_EQ(closed.length_m(Way::kRoad), 0);
}

TEST_F(Zones, AnAddedBridgeServesOnlyThoseWhoKnowOfIt) {
  land.line("river", {{0, -1100}, {0, 1100}});
  const AddedRoad bridge{.points = {land.surface({-25, 300}), land.surface({25, 300})}, .bridge = true};
  EXPECT_THAT(plan({-300, 0}, {300, 0}, {.added_roads = {bridge}}), PassesThrough({0, 300}));
  EXPECT_THAT(plan({-300, 0}, {300, 0}, {}), HasOutcome(Outcome::kUnreachable));
}

TEST_F(Zones, AnAddedRoadJoinsARoadBetweenItsVertices) {
  land.line("road.primary", {{-400, 0}, {400, 0}});
  const AddedRoad branch{.points = {land.surface({63, 2}), land.surface({63, 400})}};
  for (const PlanePoint start : {PlanePoint{-300, 0}, PlanePoint{61, 0}, PlanePoint{300, 0}}) {
    PlanRequest request = with(land.request(start, {63, 390}, "foot"), {.added_roads = {branch}});
    request.mover.move_type = MoveType::kRoadsOnly;
    EXPECT_THAT(land.plan(request), HasLength(std::abs(start.x - 63) + 390, 20));
  }
}

}  // namespace
}  // namespace overland::test
