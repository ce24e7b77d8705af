// Ends, search options, outcomes and their explanations.
#include <cmath>

#include "planner/plan.h"
#include "tests/support/sketch.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(Ends, AStartInALakeMovesToTheNearBankAndSaysHowFar) {
  Landscape land;
  land.area("water", rectangle({-20, -300}, {20, 300}), {{"name", "Long Pond"}});
  PlanRequest request = land.request({-17, 0}, {500, 0}, "foot");
  const Route moved = land.plan(request);
  ASSERT_THAT(moved, IsFound());
  EXPECT_LT(moved.line.front().x, -20);
  EXPECT_NEAR(moved.start_offset_m, 3.6, 0.6);
  EXPECT_EQ(moved.goal_offset_m, 0);

  request.search.snap_radius_m = 0;
  const Route blocked = land.plan(request);
  EXPECT_THAT(blocked, HasOutcome(Outcome::kStartBlocked));
  EXPECT_THAT(blocked.detail, AllOf(HasSubstr("water"), HasSubstr("Long Pond")));
}

TEST(Ends, AnEndMovesNoFurtherThanTheSnapRadius) {
  Landscape land;
  land.area("water", circle({0, 0}, 150));
  PlanRequest request = land.request({-600, 0}, {-10, 0}, "truck");
  EXPECT_THAT(land.plan(request), HasOutcome(Outcome::kGoalBlocked));
  request.search.snap_radius_m = 200;
  EXPECT_NEAR(land.plan(request).goal_offset_m, 143, 4);
}

TEST(Ends, AnEndNeverMovesAcrossABarrier) {
  Landscape land(
      {.height_m = [](PlanePoint p) { return p.x > 0 && p.x < 60 && std::abs(p.y) < 200 ? NAN : 500; }});
  land.area("water", rectangle({-400, -200}, {-340, 200}))
      .line("barrier", {{-399, -1100}, {-399, 1100}})
      .line("barrier", {{3, -300}, {3, 300}});
  const Route from_lake = land.plan({-395, 0}, {-200, 0}, "foot");
  ASSERT_THAT(from_lake, IsFound());
  EXPECT_GT(from_lake.line.front().x, -340);
  const Route from_void = land.plan({8, 0}, {300, 0}, "foot");
  ASSERT_THAT(from_void, IsFound());
  EXPECT_GT(from_void.line.front().x, 60);
}

TEST(Ends, AnEndOnASlopeTooSteepNamesTheLimit) {
  const Landscape land({.height_m = [](PlanePoint p) { return 500 + std::max(0.0, p.x); }});
  const Route route = land.plan({-500, 0}, {500, 0}, "truck");
  EXPECT_THAT(route, HasOutcome(Outcome::kGoalBlocked));
  EXPECT_THAT(route.detail, HasSubstr("30%"));
}

TEST(Ends, AGoalFarFromAnyRoadGetsARoadLegThenACrossCountryOne) {
  Landscape land({.width_m = 9000, .length_m = 7000, .cell_m = 50});
  land.line("road.primary", {{-4000, -2500}, {4000, -2500}});
  PlanRequest request = land.request({-4000, -2500}, {3500, 2500}, "truck");
  const Route route = land.plan(request);
  ASSERT_THAT(route, IsFound());
  EXPECT_EQ(route.path.points.front().way, Way::kRoad);
  EXPECT_EQ(route.path.points.back().way, Way::kOffRoad);
  EXPECT_GT(route.length_m(Way::kRoad), 5000);
  EXPECT_NEAR(route.length_m(Way::kOffRoad), 5200, 300);

  request.mover.move_type = MoveType::kRoadsOnly;
  const Route by_road = land.plan(request);
  EXPECT_THAT(by_road, HasLength(7500, 2));
  EXPECT_NEAR(by_road.goal_offset_m, 5000, 1);
}

TEST(Ends, StartEqualToGoalIsARoute) {
  Landscape land;
  land.line("road", {{100, -100}, {100, 100}});
  for (const PlanePoint place : {PlanePoint{0, 0}, PlanePoint{100, 0}}) {
    const Route route = land.plan(place, place, "truck");
    EXPECT_THAT(route, HasLength(0, 0));
    EXPECT_EQ(route.path.duration_s + route.path.cost, 0);
  }
}

TEST(Ends, MayBeCloserThanNodesAre) {
  const Landscape land;
  for (const double gap_m : {0.005, 0.3, 4.0}) {
    PlanRequest request = land.request({0, 0}, {gap_m, 0}, "truck");
    EXPECT_THAT(land.plan(request), HasLength(gap_m, 0.02));
    request.search.node_spacing_m = 100;
    EXPECT_THAT(land.plan(request), HasLength(gap_m, 0.02));
  }
}

TEST(Ends, OffTheTerrainIsAnOutcome) {
  const Landscape land;
  const Route to_outside = land.plan({0, 0}, {5000, 0}, "foot");
  EXPECT_THAT(to_outside, HasOutcome(Outcome::kOffTerrain));
  EXPECT_THAT(to_outside.detail, HasSubstr("goal"));
  EXPECT_THAT(land.plan({5000, 0}, {0, 0}, "foot").detail, HasSubstr("start"));
}

TEST(Area, ItsWidthIsTheWholeWidth) {
  Landscape land;
  land.line("barrier", {{0, -1100}, {0, 300}});
  PlanRequest request = land.request({-400, 0}, {400, 0}, "foot");
  request.search = {.node_spacing_m = 10, .area_width_m = 560};
  EXPECT_THAT(land.plan(request), HasOutcome(Outcome::kNotInSearchArea));
  request.search.area_width_m = 660;
  EXPECT_THAT(land.plan(request), PassesThrough({0, 305}, 10));
}

TEST(Area, HalfItsExtraLengthLiesBehindTheStart) {
  Landscape land;
  land.line("barrier", {{-600, 100}, {-300, 100}, {-300, -100}, {-600, -100}});
  PlanRequest request = land.request({-400, 0}, {400, 0}, "foot");
  request.search = {.node_spacing_m = 10, .area_width_m = 800, .area_extra_length_m = 360};
  EXPECT_THAT(land.plan(request), HasOutcome(Outcome::kNotInSearchArea));
  request.search.area_extra_length_m = 460;
  EXPECT_THAT(land.plan(request), IsFound());
}

TEST(Area, HoldsRoadsToo) {
  Landscape land;
  land.line("road.primary", {{-400, 0}, {-400, 200}, {400, 200}, {400, 0}});
  PlanRequest request = land.request({-400, 0}, {400, 0}, "truck");
  EXPECT_THAT(land.plan(request), PassesThrough({0, 200}));
  request.search.area_width_m = 200;
  EXPECT_THAT(land.plan(request), KeepsAwayFrom({0, 200}, 99));
}

TEST(Preference, ThePenaltyChangesCostAndChoiceButNotTime) {
  Landscape land;
  land.line("road", {{-400, 0}, {0, 300}, {400, 0}});
  const auto plan = [&](double penalty) {
    PlanRequest request = land.request({-400, 0}, {400, 0}, "foot", {.cross_country_penalty = penalty});
    request.mover.metric = "distance";
    return land.plan(request);
  };
  EXPECT_NEAR(plan(0).path.cost, 800, 0.1);
  EXPECT_NEAR(plan(0).statistics.search_cost, 800, 0.8);
  EXPECT_NEAR(plan(0.1).path.cost, 880, 0.5);
  EXPECT_NEAR(plan(0.1).path.duration_s, 800 * 0.72, 0.5);
  EXPECT_GT(plan(2).length_m(Way::kRoad), 950);
}

TEST(Preference, AnyLineTypeMayBeFollowed) {
  Landscape land;
  land.line("river.canal", {{-400, 0}, {0, 200}, {400, 0}}).line("road", {{-400, -5}, {400, -5}});
  const Route route = land.plan({-400, 0}, {400, 0}, "foot",
                                {.cross_country_penalty = 20, .preferred_types = Types{"river.canal"}});
  EXPECT_THAT(route, PassesThrough({0, 200}, 15));
  EXPECT_GT(route.length_m(Way::kOtherPreferred), 850);
  EXPECT_EQ(route.length_m(Way::kRoad), 0);
}

TEST(Preference, NodesAlongARoadLetItBeJoinedBetweenItsVertices) {
  Landscape land;
  land.line("road.primary", {{-120, 0}, {120, 0}});
  PlanRequest request = land.request({-60, 15}, {60, 15}, "truck");
  request.search = {.node_spacing_m = 5, .segment_node_spacing_m = 10};
  EXPECT_GT(land.plan(request).length_m(Way::kRoad), 80);
  request.search.segment_node_spacing_m = 5000;
  EXPECT_EQ(land.plan(request).length_m(Way::kRoad), 0);
}

TEST(Statistics, DescribeTheSearch) {
  Landscape land({.height_m = [](PlanePoint p) { return 500 + 0.1 * p.x; }});
  PlanRequest request = land.request({-500, 0}, {500, 0}, "foot");
  request.mover.metric = "langmuir";
  request.search.node_spacing_m = 20;
  const Statistics open = land.plan(request).statistics;
  EXPECT_NEAR(open.search_cost, 0.72 * 1000 + 6 * 100, 1.5);
  EXPECT_EQ(open.node_spacing_m, 20);
  EXPECT_GE(open.nodes_expanded, 50);
  EXPECT_GE(open.nodes_created, open.max_concurrent_nodes);
  EXPECT_GT(open.max_concurrent_nodes, 0);
  EXPECT_GE(open.costs_calculated, open.nodes_expanded);
  land.line("barrier", {{0, -600}, {0, 600}});
  EXPECT_GT(land.plan(request).statistics.nodes_expanded, open.nodes_expanded);
}

TEST(Limits, ATinyBudgetIsExhaustedOrPartialNeverFoundOrUnreachable) {
  Landscape land;
  land.line("barrier", {{0, -700}, {0, 700}});
  PlanRequest request = land.request({-800, 0}, {800, 0}, "truck");
  for (const std::uint64_t budget : {1, 10, 60}) {
    request.search = {.node_spacing_m = 10, .max_expansions = budget};
    const Route route = land.plan(request);
    EXPECT_THAT(route, HasOutcome(Outcome::kBudgetExhausted));
    EXPECT_LE(route.statistics.nodes_expanded, budget);
  }
  request.search.partial_if_exhausted = true;
  const Route partial = land.plan(request);
  ASSERT_THAT(partial, HasOutcome(Outcome::kPartial));
  EXPECT_EQ(partial.partial_reason, PartialReason::kBudget);
  EXPECT_GT(partial.line.back().x, -790);
}

TEST(Limits, AShortRouteOnAHugeElevationReadsLittleOfIt) {
  // The landscape's 2 km, in the middle of 400 km that would take 6.4 GB.
  const Landscape land;
  const Scratch folder;
  const std::string huge = folder.path() / "huge.tif";
  Grid(land.ground(), land.ground().height_m).write_geotiff(huge, 19'900);
  const auto cache = make_page_cache(1024);
  const auto world = value_of(load_world(
      {.elevation = {{.path = huge, .vertical_datum = VerticalDatum::kEllipsoid}}}, {.cache = cache}));
  ASSERT_GT(world->report().extent.north_deg - world->report().extent.south_deg, 3.5);

  const PlanResult result = value_of(
      plan_route(*world, {}, land.request({0, 0}, {400, 300}, "foot"), {.memory_limit_bytes = 2 << 20}));
  EXPECT_EQ(result.outcome, Outcome::kFound);
  EXPECT_NEAR(result.path.length_m, 500, 2);
  EXPECT_LT(bytes_held(*cache), 2 << 20);
}

TEST(Limits, AStoppedPlanIsInterrupted) {
  const Landscape land;
  std::stop_source stop;
  stop.request_stop();
  const PlanRequest request = land.request({-800, 0}, {800, 0}, "truck");
  EXPECT_EQ(value_of(plan_route(land.world(), {}, request, {.stop = stop.get_token()})).outcome,
            Outcome::kInterrupted);
}

// A stream on three sides of the goal and a cliff on the fourth.
Landscape enclosure(double side_m = 2000) {
  Landscape land({.width_m = side_m, .length_m = side_m, .cell_m = 20, .height_m = [](PlanePoint p) {
                    return 500 + std::clamp(p.x - 600, 0.0, 100.0);
                  }});
  land.line("river.stream", {{750, 200}, {300, 200}, {300, -200}, {750, -200}});
  return land;
}

TEST(Unreachable, SaysWhatEnclosesTheGoalWithoutFloodingTheMap) {
  const Landscape land = enclosure(8000);
  PlanRequest request = land.request({-800, 0}, {450, 0}, "truck");
  request.search.node_spacing_m = 10;
  const Route route = land.plan(request);
  EXPECT_THAT(route, HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(route.detail,
              AllOf(HasSubstr("goal"), HasSubstr("river.stream"), HasSubstr("slopes over 30%")));
  EXPECT_LT(route.statistics.nodes_expanded, 460 * 800 / 4)
      << "a quarter of the nodes that the start reaches";
}

TEST(Unreachable, SaysWhatEnclosesTheStart) {
  EXPECT_THAT(enclosure().plan({450, 0}, {-800, 0}, "truck").detail,
              AllOf(HasSubstr("start"), HasSubstr("river.stream")));
}

TEST(Unreachable, OnRequestLeadsToTheNearestReachablePoint) {
  const Landscape land = enclosure();
  PlanRequest request = land.request({-800, 0}, {450, 120}, "truck");
  request.search = {.node_spacing_m = 10, .partial_if_unreachable = true};
  const Route route = land.plan(request);
  ASSERT_THAT(route, HasOutcome(Outcome::kPartial));
  EXPECT_EQ(route.partial_reason, PartialReason::kNearestReachable);
  EXPECT_THAT(route.detail, HasSubstr("river.stream"));
  EXPECT_NEAR(distance(route.line.back(), {450, 120}), 87, 7);
}

}  // namespace
}  // namespace overland::test
