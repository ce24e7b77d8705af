// A path carries on from how its entity is moving. Landscape::plan also checks each path's first speed and
// heading, its acceleration, its braking and its reversing.

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/planner/fields/fields.h"
#include "tests/support/random_world.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;

PlanRequest moving(PlanRequest request, double heading_deg, double speed_mps) {
  request.start_heading_deg = heading_deg;
  request.start_speed_mps = speed_mps;
  return request;
}

PlanRequest from_state(PlanRequest request, const PathPoint& point) {
  request.start = {point.geodetic.latitude_deg, point.geodetic.longitude_deg, point.geodetic.height_m};
  request.start_reversing = point.reversing;
  return moving(request, point.heading_deg, point.speed_mps);
}

double reversed_m(const Route& route) {
  double length_m = 0;
  for (std::size_t i = 0; i + 1 < route.line.size(); ++i) {
    length_m += route.path.points[i].reversing ? distance(route.line[i], route.line[i + 1]) : 0;
  }
  return length_m;
}

double greatest_swing_deg(const Route& route) {
  double greatest = 0;
  for (std::size_t i = 1; i < route.line.size(); ++i) {
    greatest = std::max(greatest,
                        std::abs(std::remainder(
                            route.path.points[i].heading_deg - route.path.points[i - 1].heading_deg, 360)));
  }
  return greatest;
}

// A main road to the east, and two side streets that lead north to another road.
Landscape ladder() {
  Landscape land;
  land.line("road.primary", {{-900, 0}, {30, 0}, {250, 0}, {900, 0}})
      .line("road.primary", {{-900, 300}, {30, 300}, {250, 300}});
  return land.line("road.secondary", {{30, 0}, {30, 300}}).line("road.secondary", {{250, 0}, {250, 300}});
}

TEST(Motion, AFastVehicleTakesTheNextJunctionIfItCannotMakeThisOne) {
  const Landscape land = ladder();
  const PlanRequest request = land.request({0, 0}, {-500, 300}, "truck");
  EXPECT_THAT(land.plan(moving(request, 90, 5)), PassesThrough({30, 150}));
  const Route fast = land.plan(moving(request, 90, 17));
  EXPECT_GT(std::ranges::max(fast.line, {}, &PlanePoint::x).x, 72);
  EXPECT_EQ(fast.length_m(Way::kOffRoad), 0);
  EXPECT_EQ(fast.path.legs.size(), 1);
}

TEST(Motion, TheReplySaysWhenItCannotStopShortOfAnObstacle) {
  const Landscape land = ladder();
  const PlanRequest request =
      with(land.request({400, 0}, {-500, 0}, "truck"), {.zones = {land.circle_zone({480, 0}, 30)}});
  EXPECT_THAT(land.plan(moving(request, 90, 10)), IsFound());
  const Route route = land.plan(moving(request, 90, 17));
  EXPECT_THAT(route, HasOutcome(Outcome::kCannotStop));
  EXPECT_THAT(route.detail, HasSubstr("50 m ahead its path enters a closed zone"));
}

TEST(Motion, AGoalSpeedIsTheMostToArriveWith) {
  const Landscape land = ladder();
  PlanRequest request = land.request({-800, 0}, {800, 0}, "truck");
  request.goal_speed_mps = 7;
  EXPECT_NEAR(land.plan(request).path.points.back().speed_mps, 7, 1e-6);
}

TEST(Motion, StretchesJoinedEndToEndTakeTheWholeRoutesTime) {
  const Landscape land = ladder();
  PlanRequest request = land.request({-850, 0}, {-800, 300}, "truck");
  const double whole_s = land.plan(request).path.duration_s;
  request.horizon_m = 200;
  FieldCache fields(kRoomyBytes);
  double joined_s = 0;
  int stretches = 0;
  for (Outcome outcome = Outcome::kPartial; outcome == Outcome::kPartial && stretches < 20; ++stretches) {
    const PlanResult stretch = value_of(plan_to_horizon(fields, field_world(land), request));
    ASSERT_THAT(check_path(land, request, stretch), testing::IsEmpty());
    outcome = stretch.outcome;
    joined_s += stretch.path.duration_s;
    request = from_state(request, stretch.path.points.back());
  }
  EXPECT_THAT(stretches, testing::AllOf(testing::Ge(9), testing::Le(11)));
  EXPECT_NEAR(joined_s, whole_s, 0.005 * whole_s);
}

TEST(Motion, AReplanFromAnyPointOfAPathArrivesWhenThatDoes) {
  const Landscape land = ladder();
  const PlanRequest request = land.request({-300, 0}, {-200, 300}, "truck");
  const Route whole = land.plan(request);
  for (const PathPoint& point : std::span(whole.path.points).first(whole.path.points.size() - 1)) {
    EXPECT_NEAR(point.time_s + land.plan(from_state(request, point)).path.duration_s, whole.path.duration_s,
                0.3)
        << point.distance_m;
  }
}

TEST(Motion, AVehicleInAShallowTunnelCarriesOnThroughIt) {
  Landscape land;
  land.line("road.primary", {{-900, 0}, {-100, 0}}).line("road.primary", {{100, 0}, {900, 0}});
  land.line("road.primary", {{-100, 0}, {100, 0}}, {{"tunnel", "yes"}});
  PlanRequest request = land.request({-800, 0}, {800, 0}, "truck");
  request.path.point_spacing_m = 10;
  const PathPoint inside = land.plan(request).point_nearest({0, 0});
  request.path = {};
  EXPECT_EQ(land.plan(from_state(request, inside)).path.points.at(0).way, Way::kTunnel);
}

TEST(Motion, AVehicleOnARoundaboutTakesItsExitAndNotAnotherLap) {
  Line ring;
  for (int degrees = 0; degrees <= 360; degrees += 30) {
    ring.push_back(towards(-(degrees % 360), 11));
  }
  Landscape land;
  land.line("road.tertiary", ring, {{"oneway", "yes"}})
      .line("road.tertiary", {{-300, 0}, ring[3]})
      .line("road.tertiary", {ring[9], {300, 0}});
  const PlanRequest request = land.request({-200, 0}, {200, 0}, "car");
  const Route whole = land.plan(request);
  for (const PathPoint& point : std::span(whole.path.points).first(whole.path.points.size() - 1)) {
    EXPECT_NEAR(point.distance_m + land.plan(from_state(request, point)).path.length_m, whole.path.length_m,
                3);
  }
}

TEST(Reversing, AShortWayBackIsReversedOnARoadOrOffIt) {
  for (const Landscape& land : {ladder(), Landscape()}) {
    PlanRequest request = moving(land.request({-300, 0}, {-320, 0}, "truck"), 90, 0);
    request.goal_heading_deg = 90;
    const Route route = land.plan(request);
    EXPECT_THAT(route, HasLength(20, 1));
    EXPECT_NEAR(reversed_m(route), 20, 1);
    request.mover.mobility.max_reverse_speed_kmh = 0;
    EXPECT_EQ(reversed_m(land.plan(request)), 0);
  }
}

TEST(Reversing, TheNoseStillPointsUphill) {
  const Landscape land({.height_m = [](PlanePoint p) { return 100 + 0.1 * p.x + 0.05 * p.y; }});
  PlanRequest request = moving(land.request({0, 0}, {-20, 0}, "truck"), 90, 0);
  request.goal_heading_deg = 90;
  const PathPoint point = land.plan(request).point_nearest({-10, 0});
  EXPECT_TRUE(point.reversing);
  EXPECT_NEAR(point.heading_deg, 90, 3);
  EXPECT_NEAR(point.pitch_deg, 5.7, 0.3);
  EXPECT_NEAR(point.roll_deg, 2.8, 0.3);
}

TEST(Reversing, AVehicleTurnsRoundInTheRoadInAFewPoints) {
  const Landscape land = ladder();
  for (const char* const profile : {"car", "truck"}) {
    const Route route = land.plan(moving(land.request({-500, -1.5}, {-800, 0}, profile), 90, 0));
    EXPECT_THAT(route, HasLength(320, 30));
    EXPECT_LE(route.tight_turns(), 4);
    EXPECT_LT(greatest_swing_deg(route), 16);
    EXPECT_EQ(route.length_m(Way::kOffRoad), 0);
  }
}

Landscape walled_dead_end() {
  Landscape land;
  land.line("road.residential", {{0, -300}, {0, 0}, {0, 300}}).line("road.residential", {{0, 0}, {90, 0}});
  return land.area("building", rectangle({8, 4}, {120, 60}))
      .area("building", rectangle({8, -60}, {120, -4}))
      .area("building", rectangle({98, -4}, {120, 4}));
}

TEST(Reversing, ATruckBacksOutOfADeadEndAndUpToAGoalInOne) {
  const Landscape land = walled_dead_end();
  PlanRequest in = land.request({0, 250}, {80, 0}, "truck");
  in.goal_heading_deg = 270;
  for (const PlanRequest& request : {moving(land.request({80, 0}, {0, 250}, "truck"), 90, 0), in}) {
    const Route route = land.plan(request);
    EXPECT_THAT(route, HasLength(360, 45));
    EXPECT_GT(reversed_m(route), 65);
    EXPECT_LT(greatest_swing_deg(route), 16);
  }
}

TEST(Reversing, ATruckThatReplansAsItBacksStillArrives) {
  const Landscape land = walled_dead_end();
  PlanRequest in = land.request({0, 250}, {80, 0}, "truck");
  in.goal_heading_deg = 270;
  for (const PlanRequest& request : {moving(land.request({80, 0}, {0, 250}, "truck"), 90, 0), in}) {
    PlanRequest spaced = request;
    spaced.path.point_spacing_m = 5;
    const Route whole = land.plan(spaced);
    for (const double x_m : {30, 50, 70}) {
      const PathPoint& point = whole.point_nearest({x_m, 0});
      ASSERT_TRUE(point.reversing);
      EXPECT_NEAR(point.time_s + land.plan(from_state(request, point)).path.duration_s, whole.path.duration_s,
                  8)
          << x_m;
    }
    EXPECT_EQ(std::ranges::count_if(whole.path.points,
                                    [](const PathPoint& p) { return p.tight_turn && p.speed_mps > 0; }),
              0);
  }
}

TEST(Motion, AVehicleOnTheVergeMergesAhead) {
  const Landscape land = ladder();
  for (const double speed_mps : {0, 4, 12}) {
    EXPECT_THAT(land.plan(moving(land.request({-700, -6}, {-200, 0}, "car"), 90, speed_mps)),
                HasLength(500, 3));
  }
}

TEST(Reversing, ATrackedVehiclePivotsAndThatTakesTime) {
  const Landscape land = walled_dead_end();
  for (const double radius_m : {0.0, 6.0}) {
    const PlanRequest request =
        land.request({80, 0}, {0, 250}, "tracked", {.turning_radius_m = radius_m, .tight_turn_time_s = 0});
    const Route turning = land.plan(moving(request, 90, 0));
    EXPECT_EQ(reversed_m(turning), 0);
    EXPECT_GT(turning.path.duration_s, land.plan(moving(request, 270, 0)).path.duration_s + 5);
  }
}

TEST(Reversing, CheckPathFindsTheEntityOnEitherPass) {
  const Landscape land = walled_dead_end();
  PlanRequest request = land.request({0, 250}, {0, -250}, "truck");
  request.via = {land.place({80, 0})};
  const Route route = land.plan(request);
  std::vector<FollowedPoint> points;
  for (const PathPoint& point : route.path.points) {
    points.push_back({point.geodetic, point.way, point.escaping, point.reversing});
  }
  // In the dead end it passes each place twice.
  for (const PathPoint& point : route.path.points) {
    const PathCheck check = value_of(overland::check_path(land.world(), {},
                                                          {.mover = request.mover,
                                                           .points = points,
                                                           .current = from_state(request, point).start,
                                                           .min_remaining_m = 0,
                                                           .travelled_m = point.distance_m + 2}));
    EXPECT_NE(check.problem, PathProblem::kBlocked) << check.detail;
    EXPECT_NEAR(check.remaining_m, route.path.length_m - point.distance_m, 4);
  }
  EXPECT_GT(reversed_m(route), 65);
}

TEST(Loops, AGoalRadiusIsMetByTheShortestCurve) {
  const Landscape land;
  PlanRequest request = land.request({0, 0}, {24, 15}, "truck");
  request.start_heading_deg = 90;
  request.goal_radius_m = 20;
  EXPECT_THAT(land.plan(request), HasLength(9.6, 1.2));
}

TEST(Loops, AGoalHeadingIsMetByTheShortestCurve) {
  const Landscape land;
  PlanRequest request = land.request({0, 0}, {0, 100}, "truck", {.max_reverse_speed_kmh = 0});
  request.goal_heading_deg = 180;
  // A tangent to a circle beside the goal, and a little over half of that circle.
  EXPECT_THAT(land.plan(request), HasLength(100 + 11 * (std::numbers::pi + 0.22), 1.5));
}

TEST(Times, DependNeitherOnNodeSpacingNorOnHowDenselyARoadIsDrawn) {
  const auto seconds = [](double drawn_every_m, double node_spacing_m) {
    Line road;
    for (int i = 0; i * drawn_every_m <= 1600; ++i) {
      const double x = i * drawn_every_m - 800;
      // OpenStreetMap rounds to about a centimetre.
      road.push_back({x, std::round(6000 * std::sin(x / 110)) / 100});
    }
    Landscape land;
    PlanRequest request = land.line("road.primary", road).request(road.front(), road.back(), "truck");
    request.search.node_spacing_m = node_spacing_m;
    return land.plan(request).path.duration_s;
  };
  const double usual_s = seconds(20, 30);
  EXPECT_NEAR(seconds(20, 1), usual_s, 0.005 * usual_s);
  EXPECT_NEAR(seconds(5, 30), usual_s, 0.02 * usual_s);
  EXPECT_NEAR(seconds(0.5, 30), usual_s, 0.02 * usual_s);
}

TEST(RandomWorlds, EveryPathCarriesOnFromItsStartState) {
  int found = 0;
  int reversed = 0;
  for (std::uint32_t world = 1; world <= 10; ++world) {
    const Landscape land = random_landscape(world);
    Dice dice(world);
    for (std::uint32_t seed = 100 * world; seed < 100 * world + 10; ++seed) {
      SCOPED_TRACE(seed);
      const PlanRequest request = random_request(land, seed);
      const Route first = land.plan(moving(request, dice.between(0, 360), 0));
      if (first.path.points.size() < 3) {
        continue;
      }
      // New orders on the way: back to where it came from.
      PlanRequest back = from_state(request, first.path.points[first.path.points.size() / 2]);
      back.goal = request.start;
      const Route second = land.plan(back);
      found += static_cast<int>(second.outcome == Outcome::kFound);
      reversed += static_cast<int>(reversed_m(first) + reversed_m(second) > 0);
    }
  }
  EXPECT_GT(found, 40);
  EXPECT_GT(reversed, 5);
}

}  // namespace
}  // namespace overland::test
