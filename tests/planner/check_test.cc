#include "planner/check.h"

#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;

PathCheck check(const Route& route, const PlanRequest& now, std::optional<PlanePoint> current = {}) {
  return recheck(route, now.mover, {}, current);
}

std::string id_of(const Landscape& land, const std::string& name) {
  return std::ranges::find(land.world().features().all(), name, &Feature::name)->id;
}

TEST(CheckPath, AFewClosedRasterCellsBlockAPathThatWasMadeWithoutThem) {
  Landscape land;
  land.raster("mud", [](PlanePoint p) { return p.x > 0 && p.x < 10 ? 1 : 0; });
  const Route route = land.plan({-500, 0}, {500, 0}, "truck");
  const PathCheck blocked =
      check(route, land.request({}, {}, "truck", {.rasters = {{"mud", {{.min = 1, .closed = true}}}}}));
  EXPECT_EQ(blocked.problem, PathProblem::kBlocked);
  EXPECT_THAT(blocked.detail, HasSubstr("ground closed by the raster \"mud\""));
  EXPECT_NEAR(blocked.distance_ahead_m, 499, 1);
}

TEST(CheckPath, AZoneBlocksOnlyWhatIsStillAheadAndSaysWhere) {
  const Landscape land;
  const PlanRequest request = land.request({-500, 0}, {500, 0}, "truck");
  const Route route = land.plan(request);
  const PlanRequest closed = with(request, {.zones = {land.circle_zone({}, 50)}});
  const PathCheck blocked = check(route, closed, PlanePoint{-200, 3});
  EXPECT_EQ(blocked.problem, PathProblem::kBlocked);
  EXPECT_EQ(blocked.detail, "150 m ahead, the path enters a closed zone.");
  EXPECT_LT(distance(land.local(to_surface(blocked.where)), {-50, 0}), 0.5);
  EXPECT_NEAR(blocked.remaining_m, 700, 0.1);
  EXPECT_EQ(check(route, closed, PlanePoint{0, 0}).problem, PathProblem::kBlocked);
  EXPECT_EQ(check(route, closed, PlanePoint{60, 0}).problem, PathProblem::kNone);
  EXPECT_EQ(check(route, with(request, {.zones = {land.circle_zone({}, 50, 9)}})).problem,
            PathProblem::kNone);
}

TEST(CheckPath, SaysWhenAnEntityHasStrayedOrUsedItUp) {
  const Landscape land;
  const PlanRequest request = land.request({-500, 0}, {500, 0}, "foot");
  const Route route = land.plan(request);
  EXPECT_EQ(check(route, request, PlanePoint{0, 20}).problem, PathProblem::kNone);
  EXPECT_EQ(check(route, request, PlanePoint{0, 30}).problem, PathProblem::kStrayed);
  EXPECT_NEAR(check(route, request, PlanePoint{0, 30}).stray_m, 30, 0.1);
  EXPECT_EQ(check(route, request, PlanePoint{499.5, 0}).problem, PathProblem::kUsedUp);
}

TEST(CheckPath, ALostBridgeBlocksEvenBesideAnotherAndALostRoadBelowItDoesNot) {
  Landscape land;
  land.line("river", {{0, -1100}, {0, 1100}})
      .line("road", {{-500, 0}, {-4, 0}})
      .line("road", {{-4, 0}, {4, 0}}, {{"bridge", "yes"}, {"name", "Old Bridge"}, {"maxweight", "20"}})
      .line("road", {{4, 0}, {500, 0}})
      .line("road", {{-40, 3.5}, {40, 3.5}}, {{"bridge", "yes"}})
      .line("road", {{2, -300}, {2, 300}}, {{"name", "Towpath"}});
  const PlanRequest request = land.request({-500, 0}, {500, 0}, "car");
  const Route route = land.plan(request);
  EXPECT_THAT(check(route, with(request, {.closed_feature_ids = {id_of(land, "Old Bridge")}})).detail,
              HasSubstr("496 m ahead, the path takes road \"Old Bridge\""));
  EXPECT_EQ(check(route, land.request({}, {}, "car", {.mass_t = 30})).problem, PathProblem::kBlocked);
  EXPECT_EQ(check(route, with(request, {.closed_feature_ids = {id_of(land, "Towpath")}})).detail, "");
}

TEST(CheckPath, APathOverAnAddedBridgeNeedsThatBridge) {
  Landscape land;
  land.line("river", {{0, -1100}, {0, 1100}});
  const PlanRequest request = land.request({-300, 0}, {300, 0}, "truck");
  const PlanRequest bridged =
      with(request,
           {.added_roads = {{.points = {land.surface({-30, 0}), land.surface({30, 0})}, .bridge = true}}});
  const Route route = land.plan(bridged);
  EXPECT_EQ(check(route, bridged).detail, "");
  EXPECT_THAT(check(route, request).detail, HasSubstr("a road that is not there"));
}

TEST(CheckPath, OneEntitysPathMayNotDoForAnother) {
  Landscape land({.height_m = [](PlanePoint p) { return 500 + 0.3 * std::clamp(p.y, 0.0, 200.0); }});
  land.area("water", rectangle({-50, -900}, {50, -100}), {{"name", "Long Lake"}})
      .raster("mud", [](PlanePoint p) { return p.x > 600 ? 1 : 0; });
  EXPECT_THAT(
      check(land.plan({-100, -500}, {100, -500}, "amphibious"), land.request({}, {}, "tracked")).detail,
      HasSubstr("meets water \"Long Lake\""));
  const Route climb = land.plan({700, -300}, {700, 300}, "tracked");
  EXPECT_THAT(check(climb, land.request({}, {}, "tracked", {.max_grade_percent = 15})).detail,
              HasSubstr("too steep"));
  PlanRequest bogged = land.request({}, {}, "tracked");
  bogged.mover.mobility.rasters = {{.raster = "mud", .ranges = {{.min = 1, .closed = true}}}};
  EXPECT_THAT(check(climb, bogged).detail, HasSubstr("closed by the raster"));
}

TEST(CheckPath, AWayOutMayCrossItsOwnZoneButNoNewOne) {
  const Landscape land;
  const Zone around = land.circle_zone({-50, 0}, 150);
  const PlanRequest request = with(land.request({}, {600, 0}, "foot"), {.zones = {around}});
  const Route route = land.plan(request);
  EXPECT_EQ(check(route, request, PlanePoint{20, 0}).detail, "");
  EXPECT_EQ(check(route, with(request, {.zones = {around, land.circle_zone({60, 0}, 30)}})).problem,
            PathProblem::kBlocked);
}

}  // namespace
}  // namespace overland::test
