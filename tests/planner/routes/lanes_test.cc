// Where on a road a vehicle drives, and what its path says of it.
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;

// Where a route first crosses the x axis.
double x_at_middle(const Route& route) {
  const auto before = std::ranges::adjacent_find(
      route.line, [](PlanePoint a, PlanePoint b) { return (a.y < 0) != (b.y < 0); });
  return lerp(before[0], before[1], before[0].y / (before[0].y - before[1].y)).x;
}

Landscape straight_road(const std::string& type, const Tags& tags = {}) {
  Landscape land;
  land.line(type, {{0, -400}, {0, 400}}, tags);
  return land;
}

void add_roundabout(Landscape& land, PlanePoint centre, double radius_m, double sense) {
  Line ring;
  for (int i = 0; i <= 12; ++i) {
    ring.push_back(centre + towards(sense * 30 * (i % 12), radius_m));
  }
  land.line("road.secondary", ring, {{"junction", "roundabout"}});
  for (int i = 0; i < 12; i += 3) {
    land.line("road.secondary", {ring[i], centre + towards(sense * 30 * i, 200)});
  }
}

TEST(Lanes, OpposingVehiclesPassEachOnItsOwnSide) {
  Landscape land = straight_road("road.secondary");
  const double north_m = x_at_middle(land.plan({0, -300}, {0, 300}, "truck"));
  const double south_m = x_at_middle(land.plan({0, 300}, {0, -300}, "truck"));
  EXPECT_GT(north_m - south_m, 2.4);
  EXPECT_NEAR(north_m, -south_m, 0.05);
  add_roundabout(land, {600, 600}, 20, 1);
  EXPECT_NEAR(x_at_middle(land.plan({0, -300}, {0, 300}, "truck")), south_m, 0.05)
      << "clockwise is on the left";
}

TEST(Lanes, TheMiddleIsForOneWayRoadsSingleTracksWalkersAndThoseWhoAsk) {
  const auto x_of = [](const Landscape& land, const char* profile, bool centre_line) {
    PlanRequest request = land.request({0, -300}, {0, 300}, profile);
    request.path.centre_line = centre_line;
    return x_at_middle(land.plan(request));
  };
  EXPECT_NEAR(x_of(straight_road("road.primary", {{"oneway", "yes"}}), "car", false), 0, 0.05);
  EXPECT_NEAR(x_of(straight_road("road.track", {{"width", "3"}}), "car", false), 0, 0.05);
  EXPECT_NEAR(x_of(straight_road("road.primary"), "foot", false), 0, 0.05);
  EXPECT_NEAR(x_of(straight_road("road.primary"), "car", true), 0, 0.05);
}

TEST(Lanes, AVehicleThatReplansInItsLaneDoesNotSwerve) {
  const Landscape land = straight_road("road.secondary");
  const double lane_m = x_at_middle(land.plan({0, -300}, {0, 300}, "car"));
  const Route route = land.plan({lane_m, -123}, {lane_m, 217}, "car");
  for (const PlanePoint point : route.line) {
    EXPECT_NEAR(point.x, lane_m, 0.05);
  }
}

TEST(Lanes, AnOuterLaneIsOnTheRoad) {
  const Landscape land = straight_road("road.motorway", {{"oneway", "yes"}, {"lanes", "3"}});
  PlanRequest request = land.request({4, -299}, {3.5, 301}, "car");
  request.start_heading_deg = 0;
  request.via = {land.place({-3, 0})};
  const Route route = land.plan(request);
  EXPECT_NEAR(route.length_m(Way::kRoad), 600, 2);
  EXPECT_EQ(route.tight_turns(), 0);
  EXPECT_LT(route.path.cost, 30);
}

TEST(Lanes, ACornerIsTakenAsUsualThroughAViaPointOrFromAnyPointOfIt) {
  Landscape land;
  land.line("road.residential", {{0, -300}, {0, 0}, {0, 300}}).line("road.residential", {{0, 0}, {300, 0}});
  PlanRequest request = land.request({0, -200}, {200, 0}, "truck");
  const Route whole = land.plan(request);
  for (std::size_t i = 1; i + 1 < whole.line.size(); ++i) {
    PlanRequest rest = request;
    rest.start = land.place(whole.line[i]);
    rest.start_heading_deg = whole.path.points[i].heading_deg;
    const Route route = land.plan(rest);
    EXPECT_NEAR(route.length_m(Way::kRoad), whole.path.length_m - whole.path.points[i].distance_m, 2) << i;
    EXPECT_EQ(route.tight_turns(), 0) << i;
  }
  request = land.request({0, -200}, {200, 0}, "car");
  request.via = {land.place({})};
  EXPECT_EQ(land.plan(request).tight_turns(), 0);
}

TEST(Lanes, AVehicleOnABridgeThatIsLevelWithTheGroundIsOnTheBridge) {
  Landscape land;
  land.line("road.primary", {{0, -50}, {0, 50}}, {{"bridge", "yes"}})
      .line("road.primary", {{0, 50}, {0, 400}});
  PlanRequest request = land.request({1.7, 0}, {0, 300}, "truck");
  EXPECT_NEAR(land.plan(request).length_m(Way::kBridge), 50, 1);
  request.start.height_m = land.height_m({});
  EXPECT_NEAR(land.plan(request).length_m(Way::kBridge), 50, 1);
}

TEST(Lanes, AreLeftForTheMiddleWhereAHouseOrAZoneJutsIn) {
  Landscape land = straight_road("road.secondary");
  const PlanRequest request = land.request({0, -300}, {0, 300}, "car");
  EXPECT_LT(x_at_middle(land.plan(with(request, {.zones = {land.circle_zone({11, 0}, 10)}}))), 1);
  land.area("building", rectangle({1, -10}, {20, 10}));
  EXPECT_LT(x_at_middle(land.plan(request)), 1);
}

TEST(Lanes, ATruckTakesASmallRoundaboutOrAHairpinOnTheRoad) {
  for (const double radius_m : {5.0, 8.0, 12.0}) {
    Landscape land;
    add_roundabout(land, {}, radius_m, -1);
    for (const double exit_deg : {90, 0, 270}) {
      const Route route = land.plan({0, -150}, towards(exit_deg, 150), "truck");
      EXPECT_EQ(route.length_m(Way::kOffRoad), 0);
      EXPECT_LT(route.path.length_m, 310 + 3 * radius_m);
    }
  }
  Landscape land;
  land.line("road.tertiary", {{-200, -20}, {0, -8}, {6, -5}, {8, 0}, {6, 5}, {0, 8}, {-200, 20}});
  const Route hairpin = land.plan({-190, -19.4}, {-190, 19.4}, "truck");
  EXPECT_EQ(hairpin.length_m(Way::kOffRoad), 0);
  EXPECT_EQ(hairpin.tight_turns(), 0);
}

TEST(Lanes, AHairpinThatIsTooTightTakesOneManoeuvre) {
  Landscape land;
  land.line("road.tertiary", {{-200, -6}, {0, -4}, {3, -3}, {4, 0}, {3, 3}, {0, 4}, {-200, 6}});
  const Route route = land.plan({-190, -5.9}, {-190, 5.9}, "truck", {.verge_penalty_s = 3600});
  EXPECT_EQ(route.length_m(Way::kOffRoad), 0);
  EXPECT_LE(route.tight_turns(), 4);
  EXPECT_TRUE(std::ranges::any_of(route.path.points, &PathPoint::reversing));
  EXPECT_EQ(
      land.plan({-190, -5.9}, {-190, 5.9}, "truck", {.verge_penalty_s = 3600, .max_reverse_speed_kmh = 0})
          .tight_turns(),
      1);
}

TEST(Steps, NameEachRoadAndTheTurnIntoItAndAddUp) {
  Landscape land;
  land.node({}, {})
      .line("road.primary", {{0, -300}, {0, -100}}, {{"name", "Mill Road"}})
      .line("road.primary", {{0, -100}, {0, 0}}, {{"name", "Mill Road"}})
      .line("road.track", {{0, 0}, {100, 0}})
      .line("road.track", {{100, 0}, {140, 0}}, {{"bridge", "yes"}})
      .line("road.track", {{140, 0}, {300, 0}});
  const Path path = land.plan({0, -280}, {250, 90}, "car").path;
  ASSERT_EQ(path.steps.size(), 5U);
  EXPECT_EQ(path.steps[0].name, "Mill Road");
  EXPECT_THAT(path.steps[0].feature_ids, ElementsAre("way/1", "way/2"));
  EXPECT_EQ(path.steps[1].type, "road.track");
  EXPECT_NEAR(path.steps[1].turn_deg, 90, 5);
  EXPECT_EQ(path.steps[2].way, Way::kBridge);
  EXPECT_THAT(path.steps[2].feature_ids, ElementsAre("way/4"));
  EXPECT_EQ(path.steps[4].way, Way::kOffRoad);
  EXPECT_NEAR(path.steps[4].turn_deg, -90, 15);
  std::uint32_t point = 0;
  for (const PathStep& step : path.steps) {
    EXPECT_EQ(std::exchange(point, step.last_point), step.first_point);
    EXPECT_NEAR(step.length_m, path.points[point].distance_m - path.points[step.first_point].distance_m,
                1e-6);
    EXPECT_NEAR(step.duration_s, path.points[point].time_s - path.points[step.first_point].time_s, 1e-6);
  }
  EXPECT_EQ(point + 1, path.points.size());
}

}  // namespace
}  // namespace overland::test
