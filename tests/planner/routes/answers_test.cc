// Every call agrees on what can be crossed, and reports what happened.
#include <gtest/gtest.h>

#include "planner/fields/cache.h"
#include "planner/plan.h"
#include "tests/planner/fields/fields.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

TEST(Answers, AClosedStripOfARasterStopsNodesThatAreFarWiderThanIt) {
  Landscape land;
  land.raster("mud", [](PlanePoint p) { return p.x > 100 && p.x < 110 ? 1 : 0; });
  for (const double x : {-600.0, -587.0, -571.0}) {
    PlanRequest request =
        land.request({x, 0}, {600, 80}, "tracked", {.rasters = {{"mud", {{.min = 1, .closed = true}}}}});
    request.search.node_spacing_m = 45;
    const Route route = land.plan(request);
    EXPECT_THAT(route, HasOutcome(Outcome::kUnreachable));
    EXPECT_THAT(route.detail, HasSubstr("ground closed by the raster \"mud\""));
    EXPECT_THAT(route.detail, Not(HasSubstr("void")));
  }
}

// The wall is one fine cell thick, and runs along the straight line from start to goal.
TEST(Answers, ATruckIsNeverTiltedOnAWallThatOnlyFineElevationShows) {
  const Landscape land({.width_m = 200, .length_m = 200, .cell_m = 1, .height_m = [](PlanePoint p) {
                          return std::abs(p.x) < 8 && p.y > 0 ? 106 : 100;
                        }});
  const Route route = land.plan({-40, -0.2}, {40, -0.2}, "truck", {.max_grade_percent = 60});
  ASSERT_THAT(route, IsFound());
  for (const PathPoint& point : route.path.points) {
    EXPECT_LT(std::abs(point.roll_deg), 30);
  }
}

// A belt of water with one way round it, and then a belt of trees.
TEST(Answers, ALandCoverRasterBlocksAndSlowsAsItsClassesWould) {
  const Landscape land;
  const Scratch folder;
  WorldSources sources = land.sources();
  sources.features.push_back({.path = folder.path() / "ESA_WorldCover_10m_2021_v200_N45E006_Map.tif"});
  Grid(land.ground(), [](PlanePoint p) {
    const bool is_water = p.x > -200 && p.x < -190 && p.y < 300;
    return is_water ? 80 : (p.x > 100 && p.x < 200 ? 10 : 30);
  }).write_geotiff(sources.features.back().path);
  const auto world = value_of(load_world(sources));
  const auto plan = [&](PlanePoint from, PlanePoint to, const char* profile) {
    return Route(land, value_of(plan_route(*world, {}, land.request(from, to, profile))));
  };
  EXPECT_THAT(plan({-400, 0}, {0, 0}, "truck"), PassesThrough({-195, 305}, 10));
  EXPECT_THAT(plan({0, 0}, {300, 0}, "car").detail, HasSubstr("landcover.forest"));
  EXPECT_GT(plan({0, 0}, {300, 0}, "truck").path.duration_s,
            plan({300, 0}, {600, 0}, "truck").path.duration_s + 60);
}

TEST(Answers, AClosedGateStopsTheRoadThroughIt) {
  Landscape land;
  land.node({}, {{"barrier", "gate"}})
      .line("barrier.wall", {{-1100, 0}, {0, 0}, {1100, 0}})
      .line("road.service", {{0, -300}, {0, 0}, {0, 300}});
  for (const char* profile : {"foot", "tracked"}) {
    const PlanRequest request = land.request({20, -250}, {0, 250}, profile);
    EXPECT_THAT(land.plan(request), PassesThrough({}));
    EXPECT_THAT(land.plan(with(request, {.closed_feature_ids = {"node/1"}})),
                HasOutcome(Outcome::kUnreachable));
  }
}

// The river ends where the extract does, and the way round its end is far shorter than the way by the bridge.
TEST(Answers, UnmappedGroundIsUsedOnlyWhereItMustBeAndIsReported) {
  Landscape land;
  land.bounds({{-900, -900}, {900, 300}})
      .line("river.river", {{0, -900}, {0, 310}})
      .line("road.track", {{-40, -700}, {40, -700}}, {{"bridge", "yes"}});
  const PlanRequest across = land.request({-200, 250}, {200, 250}, "offroad");
  const Route by_bridge = land.plan(across);
  EXPECT_THAT(by_bridge, PassesThrough({0, -700}));
  EXPECT_EQ(by_bridge.path.unmapped_m, 0);
  EXPECT_NEAR(land.plan({-200, 0}, {-200, 500}, "offroad").path.unmapped_m, 200, 3);
  const Route round_the_end = land.plan(with(across, {.closed_feature_ids = {"way/2"}}));
  EXPECT_THAT(round_the_end, IsFound());
  EXPECT_GT(round_the_end.path.unmapped_m, 10);
}

TEST(Answers, AZoneIsLeftPastEveryHoleInIt) {
  const Landscape land;
  std::vector<Line> rings{rectangle({-500, -500}, {500, 500})};
  for (int i = 0; i < 7; ++i) {
    rings.push_back(circle(towards(50.0 * i, 90 + 25 * i), 20, 6));
  }
  const Route route =
      land.plan(with(land.request({}, {-800, 0}, "tracked"), {.zones = {land.polygon_zone(rings)}}));
  EXPECT_THAT(route, HasLength(810, 30));
}

TEST(Answers, StoppingShortOfAViaPointSaysHowFarTheGoalIs) {
  Landscape land;
  land.line("barrier", {{-80, -80}, {80, -80}, {80, 80}, {-80, 80}, {-80, -80}});
  PlanRequest request = land.request({0, -700}, {300, 700}, "foot");
  request.via = {land.place({})};
  request.search.partial_if_unreachable = true;
  const Route route = land.plan(request);
  ASSERT_THAT(route, HasOutcome(Outcome::kPartial));
  EXPECT_NEAR(route.goal_offset_m, distance(route.line.back(), {300, 700}), 0.5);
}

TEST(Answers, AHorizonFindsTheNarrowGapThatASearchFinds) {
  Landscape land;
  land.line("barrier", {{400, 74}, {400, 400}, {-400, 400}, {-400, -400}, {400, -400}, {400, 70}});
  FieldCache fields(kRoomyBytes);
  for (const PlanePoint start : {PlanePoint{}, PlanePoint{-171, 203}, PlanePoint{255, -98}}) {
    PlanRequest request = land.request(start, {750, -30}, "truck");
    ASSERT_THAT(land.plan(request), IsFound());
    request.horizon_m = 150;
    EXPECT_EQ(value_of(plan_to_horizon(fields, field_world(land), request)).outcome, Outcome::kPartial);
  }
}

TEST(Answers, AHorizonFarFromItsGoalSearchesASliverAndNotADisc) {
  const Landscape land({.width_m = 42'000, .length_m = 42'000, .cell_m = 200});
  PlanRequest request = land.request({-20'000, 0}, {20'000, 0}, "foot");
  request.search.node_spacing_m = 30;
  const std::uint64_t whole = land.plan(request).statistics.nodes_expanded;
  request.horizon_m = 500;
  FieldCache fields(kRoomyBytes);
  const PlanResult ahead = value_of(plan_to_horizon(fields, field_world(land), request));
  EXPECT_EQ(ahead.partial_reason, PartialReason::kHorizon);
  EXPECT_LT(ahead.statistics.nodes_expanded, 10 * whole);
}

}  // namespace
}  // namespace overland::test
