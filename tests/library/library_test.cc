#include <gmock/gmock.h>

#include <cmath>
#include <cstddef>
#include <future>
#include <vector>

#include "overland/planner.h"

namespace overland::api {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// Programs that are already built have these numbers compiled into them.
static_assert(sizeof(Position) == 32 && offsetof(Position, height_m) == 16);
static_assert(sizeof(Request) == 2 * sizeof(void*) && sizeof(Route) == sizeof(Request) &&
              sizeof(Planner) == sizeof(Request));
static_assert(offsetof(Point, x_m) == 24 && offsetof(Point, distance_m) == 48 &&
              offsetof(Point, heading_deg) == 72 && offsetof(Point, way) == 96 &&
              offsetof(Point, tight_turn) == 97);
static_assert(static_cast<int>(Outcome::kInterrupted) == 9 && static_cast<int>(Way::kOtherPreferred) == 6);

constexpr Position kVillage{46.983223, 9.024984};
constexpr Position kFarm{46.992175, 9.106528};
constexpr Position kNearVillage{46.986, 9.02};  // 488 m away.

std::vector<double> numbers_of(const Route& route) {
  std::vector<double> numbers;
  for (std::size_t i = 0; i < route.point_count(); ++i) {
    const Point& point = route.point(i);
    numbers.insert(numbers.end(), {point.x_m, point.y_m, point.z_m, point.time_s});
  }
  return numbers;
}

TEST(Library, AVehicleKeepsToItsLaneUnlessAskedForTheCentreLine) {
  const Planner planner = Planner::sample();
  const Route in_lane = planner.plan(Request(kVillage, kFarm).set_profile("car"));
  const Route central = planner.plan(Request(kVillage, kFarm).set_profile("car").set_centre_line(true));
  EXPECT_NE(numbers_of(in_lane), numbers_of(central));
  EXPECT_NEAR(in_lane.length_m(), central.length_m(), 0.01 * central.length_m());
}

TEST(Library, RouteRunsFromStartToGoalAndOutlivesItsPlanner) {
  const Route route = Planner::sample().plan(Request(kVillage, kFarm).set_profile("truck"));
  ASSERT_EQ(route.outcome(), Outcome::kFound) << route.detail();
  const Point& first = route.point(0);
  const Point& last = route.point(route.point_count() - 1);
  EXPECT_NEAR(first.latitude_deg, kVillage.latitude_deg, 1e-6);
  EXPECT_NEAR(last.longitude_deg, kFarm.longitude_deg, 1e-6);
  EXPECT_GT(route.length_m(), 6280);  // The straight line.
  EXPECT_DOUBLE_EQ(last.distance_m, route.length_m());
  EXPECT_DOUBLE_EQ(last.time_s, route.duration_s());
  EXPECT_THROW(route.point(route.point_count()), std::out_of_range);

  const Position place = Position::from_geocentric(last.x_m, last.y_m, last.z_m);
  EXPECT_NEAR(place.latitude_deg, last.latitude_deg, 1e-9);
  EXPECT_NEAR(place.height_m.value_or(0), last.height_m, 1e-3);
}

TEST(Library, EachSettingChangesThePlanAndLeavesCopiesAlone) {
  const Planner planner = Planner::sample();
  const Request walk = Request(kVillage, kNearVillage).set_profile("foot");
  const Route plain = planner.plan(walk);
  ASSERT_EQ(plain.outcome(), Outcome::kFound) << plain.detail();

  EXPECT_GE(planner.plan(Request(walk).set_mobility("top_speed_kmh", 1)).duration_s(), 3.6 * 480);
  EXPECT_GT(planner.plan(Request(walk).add_via({46.98, 9.02})).length_m(), plain.length_m() + 300);
  EXPECT_NE(numbers_of(planner.plan(Request(walk).set_node_spacing_m(3))), numbers_of(plain));
  const Route shortest =
      planner.plan(Request(walk).set_metric("distance").set_mobility("cross_country_penalty", 0));
  EXPECT_NEAR(shortest.cost(), shortest.length_m(), 1);
  EXPECT_EQ(numbers_of(planner.plan(walk)), numbers_of(plain));
}

TEST(Library, MistakesThrowAndNameTheirPlace) {
  const Planner planner = Planner::sample();
  const auto request = [] { return Request(kVillage, kFarm); };
  const std::vector<std::pair<Request, std::string>> mistakes = {
      {Request({NAN, 9}, kFarm), "start.latitude_deg: got nan"},
      {Request(kVillage, {47, 400}), "goal.longitude_deg: got 400"},
      {Request(Position::from_geocentric(0, 0, 0), kFarm), "start.height_m"},
      {request().add_via(kFarm).add_via({91, 0}), "via[1].latitude_deg"},
      {request().set_profile("lorry"), "profile"},
      {request().set_metric("fun"), "metric"},
      {request().set_metric_parameter("joy", 1), "joy"},
      {request().set_metric_parameter("joy", INFINITY), "give a finite number"},
      {request().set_mobility("turning_radius", 5), "is it turning_radius_m?"},
      {request().set_mobility("turning_radius_m", -3), "mobility.turning_radius_m: got -3"},
      {request().set_mobility("clearance_m", NAN), "mobility.clearance_m"},
      {request().set_node_spacing_m(0), "node_spacing_m: got 0"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { planner.plan(mistake.first); }, ThrowsMessage<Error>(HasSubstr(mistake.second)));
  }
  EXPECT_THAT([] { Planner::open("nowhere/world.toml"); },
              ThrowsMessage<Error>(HasSubstr("nowhere/world.toml")));
}

TEST(Library, NoRouteIsAnOutcome) {
  const Planner planner = Planner::sample();
  const Route outside = planner.plan(Request(kVillage, {46.5, 9}));
  EXPECT_EQ(outside.outcome(), Outcome::kOffTerrain);
  EXPECT_EQ(outside.point_count(), 0);
  EXPECT_NE(outside.detail(), "");

  std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(planner.plan(Request(kVillage, kFarm), stop.get_token()).outcome(), Outcome::kInterrupted);
}

TEST(Library, ThreadsShareOnePlanner) {
  const Planner planner = Planner::sample();
  const Request request = Request(kVillage, kFarm).set_profile("truck");
  std::vector<std::future<Route>> routes(3);
  for (auto& route : routes) {
    route = std::async(std::launch::async, [&] { return planner.plan(request); });
  }
  const std::vector<double> expected = numbers_of(planner.plan(request));
  ASSERT_FALSE(expected.empty());
  for (auto& route : routes) {
    EXPECT_EQ(numbers_of(route.get()), expected);
  }
}

}  // namespace
}  // namespace overland::api
