#include "planner/alternatives/alternatives.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/planner/fields/fields.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

// The share of one route that lies within 20 m of another.
double share_on(const Route& route, const Route& other) {
  double shared_m = 0;
  for (std::size_t i = 1; i < route.line.size(); ++i) {
    const Line points = points_along({route.line[i - 1], route.line[i]}, 10);
    const auto near = std::ranges::count_if(points, [&](PlanePoint at) { return other.gap_m(at) <= 20; });
    shared_m += distance(route.line[i - 1], route.line[i]) * static_cast<double>(near) /
                static_cast<double>(points.size());
  }
  return shared_m / route.path.length_m;
}

PlanResult with_alternatives(const Landscape& land, PlanRequest request, std::uint32_t most,
                             const PreparedGuide* guide = nullptr) {
  request.max_alternatives = most;
  const MetricRegistry metrics;
  const PreparedSource prepared = [guide] { return guide; };
  PlanResult result = value_of(plan_route(land.world(), metrics, request, {}, prepared));
  add_alternatives(land.world(), metrics, request, {}, prepared, result);
  return result;
}

// The best route and then the others, each held to all that is promised of it.
std::vector<Route> choices(const Landscape& land, const PlanRequest& request, std::uint32_t most = 3) {
  PlanResult result = with_alternatives(land, request, most);
  std::vector<Route> routes{Route(land, result)};
  EXPECT_TRUE(same_path(result, land.plan(request)));
  for (const Path& path : std::exchange(result.alternatives, {})) {
    result.path = path;
    const Route route(land, result);
    SCOPED_TRACE(::testing::PrintToString(route));
    EXPECT_THAT(check_path(land, request, route), IsEmpty());
    EXPECT_EQ(recheck(route, request.mover).detail, "");
    EXPECT_LE(path.cost, 1.4 * routes.front().path.cost);
    for (const Route& other : routes) {
      EXPECT_LE(std::max(share_on(route, other), share_on(other, route)), 0.75);
    }
    routes.push_back(route);
  }
  return routes;
}

// A straight road of 3 km, and others that leave its ends and run so far to the north of it.
Landscape roads_beside(std::initializer_list<double> asides_m) {
  Landscape land({.width_m = 4000, .length_m = 4000, .cell_m = 50});
  land.line("road", {{-1700, 0}, {-1500, 0}, {1500, 0}, {1700, 0}});
  for (const double aside_m : asides_m) {
    land.line("road", {{-1500, 0}, {-1000, aside_m}, {1000, aside_m}, {1500, 0}});
  }
  return land;
}

TEST(Alternatives, TakeOtherRoadsThatAreNotTooDear) {
  const Landscape land = roads_beside({-300, 700, -1400});
  const PlanRequest request = land.request({-1700, 0}, {1700, 0}, "car");
  EXPECT_THAT(choices(land, request),
              ElementsAre(PassesThrough({0, 0}), PassesThrough({0, -300}), PassesThrough({0, 700})));
  EXPECT_THAT(choices(land, request, 1), ElementsAre(PassesThrough({0, 0}), PassesThrough({0, -300})));
}

TEST(Alternatives, AreNotMadeOfASideStreetOrATurningLoop) {
  Landscape land = roads_beside({});
  land.line("road", {{-200, 0}, {-150, 80}, {150, 80}, {200, 0}});
  land.line("road", {{600, 0}, {600, -100}});
  land.line("road", {{600, -100}, {700, -200}, {600, -330}, {500, -200}, {600, -100}});
  EXPECT_THAT(choices(land, land.request({-1700, 0}, {1700, 0}, "car")), SizeIs(1));
}

TEST(Alternatives, AreNoneOnAnOpenPlain) {
  const Landscape land({.width_m = 4000, .length_m = 4000, .cell_m = 50});
  for (const PlanePoint goal : {PlanePoint{1500, 0}, {1500, 700}, {-1200, 70}, {-1500, 0}}) {
    EXPECT_THAT(choices(land, land.request({-1500, 0}, goal, "foot")), SizeIs(1));
  }
}

TEST(Alternatives, GoRoundTheOtherSideOfALakeAtAnyScale) {
  for (const double scale : {0.2, 1.0, 60.0}) {
    Landscape land({.width_m = 4000 * scale, .length_m = 4000 * scale, .cell_m = 20 * scale});
    land.area("water", circle({0, -100 * scale}, 500 * scale));
    for (const char* const profile : {"foot", "tracked"}) {
      PlanRequest request = land.request({-1500 * scale, 0}, {1500 * scale, 0}, profile);
      const PlanResult result = with_alternatives(land, request, 3);
      ASSERT_THAT(result.alternatives, SizeIs(1)) << scale << profile;
      EXPECT_THAT(Route(land, {.path = result.alternatives[0]}),
                  PassesThrough({0, -600 * scale}, 20 * scale));
    }
  }
}

class TwoLakes : public ::testing::Test {
 protected:
  TwoLakes() { land.area("water", circle({-800, 0}, 300)).area("water", circle({800, 0}, 300)); }

  Landscape land{{.width_m = 4000, .length_m = 4000, .cell_m = 50}};
  PlanRequest request = land.request({-1600, 0}, {1600, 0}, "foot");
};

TEST_F(TwoLakes, RoutesThatTieAreAlternatives) { EXPECT_GE(choices(land, request).size(), 2); }

TEST_F(TwoLakes, AnAlternativePassesTheViaPoints) {
  request.via = {land.place({0, 0})};
  const std::vector<Route> routes = choices(land, request);
  ASSERT_THAT(routes, SizeIs(2));
  EXPECT_THAT(routes[1], PassesThrough({0, 0}, 0.1));
  EXPECT_THAT(routes[1].path.legs, SizeIs(2));
}

TEST_F(TwoLakes, FewerPointsGiveTheSameRoutes) {
  const PlanResult whole = with_alternatives(land, request, 1);
  request.path.point_spacing_m = 10'000;
  const PlanResult thinned = with_alternatives(land, request, 1);
  ASSERT_THAT(thinned.alternatives, SizeIs(1));
  EXPECT_THAT(thinned.alternatives[0].points, SizeIs(2));
  EXPECT_EQ(thinned.alternatives[0].length_m, whole.alternatives.at(0).length_m);
}

TEST_F(TwoLakes, AnInterruptEndsThePlan) {
  request.max_alternatives = 1;
  PlanResult result = land.plan(request);
  const std::stop_source stop;
  stop.request_stop();
  add_alternatives(land.world(), {}, request, {.stop = stop.get_token()}, {}, result);
  EXPECT_EQ(result.outcome, Outcome::kInterrupted);
  EXPECT_THAT(result.path.points, IsEmpty());
}

void expect_same_when_prepared(const Landscape& land, const PlanRequest& request) {
  const MetricRegistry metrics;
  const auto guide = PreparedGuide::prepare(land.world(), metrics, request.mover);
  EXPECT_TRUE(
      std::ranges::equal(with_alternatives(land, request, 3).alternatives,
                         with_alternatives(land, request, 3, guide.get()).alternatives,
                         [](const Path& a, const Path& b) { return same_path({.path = a}, {.path = b}); }));
}

TEST(Alternatives, OnRandomWorldsKeepEveryPromiseAndRepeat) {
  std::size_t found = 0;
  for (std::uint32_t world = 1; world <= 6; ++world) {
    const Landscape land = world % 2 == 0 ? random_landscape(world) : rough_landscape(world);
    for (std::uint32_t seed = 100 * world; seed < 100 * world + 10; ++seed) {
      SCOPED_TRACE(seed);
      PlanRequest request = random_request(land, seed);
      if (seed % 2 == 0) {
        request.start = land.place({-640, -600});
        request.goal = land.place({640, 600});
        expect_same_when_prepared(land, request);
      }
      found += choices(land, request).size() - 1;
    }
  }
  EXPECT_GT(found, 20);
}

TEST(Alternatives, OnAChequerboardOfTiesRepeatWhenPrepared) {
  Landscape land({.width_m = 4000, .length_m = 4000, .cell_m = 50});
  for (int street = -5; street <= 5; ++street) {
    const double at_m = 300.0 * street;
    land.line("road.residential", points_along({{at_m, -1500}, {at_m, 1500}}, 300));
    land.line("road.residential", points_along({{-1500, at_m}, {1500, at_m}}, 300));
  }
  for (const char* const profile : {"car", "foot"}) {
    const PlanRequest request = land.request({-1200, -1050}, {1200, 1050}, profile);
    expect_same_when_prepared(land, request);
  }
  EXPECT_THAT(choices(land, land.request({-1200, -1050}, {1200, 1050}, "car"), 2), SizeIs(3));
}

}  // namespace
}  // namespace overland::test
