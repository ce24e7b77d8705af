#include <gmock/gmock.h>

#include <cmath>

#include "planner/fields/cache.h"
#include "planner/guide/prepared.h"
#include "planner/plan.h"
#include "planner/sight/view.h"
#include "tests/planner/fields/fields.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

Observer observer_at(const Landscape& land, PlanePoint at, double range_m, double cost_factor = 1,
                     double eye_height_m = 2) {
  return {{land.surface(at), eye_height_m, range_m}, cost_factor};
}

bool sees(const View& view, const Landscape& land, PlanePoint target, double height_m = 2) {
  return view.sees(land.surface(target), land.height_m(target) + height_m);
}

// Walks the line of sight a metre at a time over the bare ground.
bool is_in_line_of_sight(const Landscape& land, PlanePoint eye, PlanePoint target, double height_m) {
  const auto lowered_m = [&](PlanePoint at) {
    return land.height_m(at) - 0.85714 * std::pow(distance(eye, at), 2) / 12'756'274;
  };
  return std::ranges::none_of(points_along({eye, target}, 1), [&](PlanePoint at) {
    return lowered_m(at) > std::lerp(lowered_m(eye) + 2, lowered_m(target) + height_m,
                                     distance(eye, at) / distance(eye, target));
  });
}

double hills_m(PlanePoint p) {
  return 500 + 30 * std::sin(p.x / 170) * std::cos(p.y / 230) + 8 * std::sin(p.x / 61 + p.y / 47);
}

TEST(Sight, EndsAtTheHorizonAndAtTheRange) {
  const Landscape land({.width_m = 26'000, .length_m = 26'000, .cell_m = 200});
  const View view(land.world(), observer_at(land, {}, 12'500).viewpoint);
  for (const double bearing_deg : {0.0, 90.0, 133.0, 270.0}) {
    // An eye 2 m up has its horizon at 5.46 km, so it sees another such eye at twice that.
    EXPECT_TRUE(sees(view, land, towards(bearing_deg, 10'800)));
    EXPECT_FALSE(sees(view, land, towards(bearing_deg, 11'050)));
    EXPECT_TRUE(sees(view, land, towards(bearing_deg, 12'490), 50));
    EXPECT_FALSE(sees(view, land, towards(bearing_deg, 12'510), 50));
  }
  EXPECT_TRUE(sees(view, land, {}));
}

TEST(Sight, IsStoppedByWoodsAndBuildingsButNotByTheObserversOwn) {
  Landscape land;
  land.area("landcover.forest", rectangle({200, -100}, {300, 100}))
      .area("building", rectangle({-220, -20}, {-200, 20}))
      .area("building", rectangle({-10, -10}, {10, 10}));
  const View view(land.world(), observer_at(land, {}, 900).viewpoint);
  EXPECT_TRUE(sees(view, land, {190, 0}));
  EXPECT_FALSE(sees(view, land, {250, 0}));
  EXPECT_FALSE(sees(view, land, {600, 0}));
  EXPECT_TRUE(sees(view, land, {600, 320}));
  EXPECT_FALSE(sees(view, land, {-600, 0}));
  EXPECT_TRUE(sees(view, land, {-600, 80}));
  EXPECT_TRUE(sees(View(land.world(), observer_at(land, {}, 900, 1, 40).viewpoint), land, {600, 0}));

  const View from_the_edge(land.world(), observer_at(land, {215, 0}, 900).viewpoint);
  EXPECT_TRUE(sees(from_the_edge, land, {100, 0}));
  EXPECT_FALSE(sees(from_the_edge, land, {400, 0}));
}

TEST(Sight, MetresAndPointsInViewAgreeWithLinesOfSight) {
  const Landscape land({.width_m = 3000, .length_m = 3000, .cell_m = 20, .height_m = hills_m});
  const PlanePoint eye{330, 150};  // On the brow of a hill, above the route.
  for (const double cost_factor : {1.0, 1.2}) {
    for (const char* const profile : {"foot", "truck"}) {
      const PlanRequest request = with(land.request({-1200, -500}, {1200, 700}, profile),
                                       {.observers = {observer_at(land, eye, 2000, cost_factor)}});
      const Route route = land.plan(request);
      const auto is_seen = [&](PlanePoint at) {
        return is_in_line_of_sight(land, eye, at, request.mover.mobility.height_m);
      };
      double seen_m = 0;
      std::size_t wrongly_marked = 0;
      for (std::size_t i = 1; i < route.line.size(); ++i) {
        const double length_m = distance(route.line[i - 1], route.line[i]);
        for (int steps = 1 + static_cast<int>(length_m / 2), step = 0; step < steps; ++step) {
          seen_m +=
              is_seen(lerp(route.line[i - 1], route.line[i], (step + 0.5) / steps)) ? length_m / steps : 0;
        }
        wrongly_marked += route.path.points[i].exposed != is_seen(route.line[i]) ? 1 : 0;
      }
      EXPECT_GT(seen_m, 100);
      EXPECT_NEAR(route.path.exposed_m, seen_m, 0.05 * seen_m);
      EXPECT_LE(wrongly_marked, route.line.size() / 50);
    }
  }
}

// A bank 2.4 m high runs east and west, 150 m north of the straight way. The observer is far to the south.
class BehindABank : public ::testing::Test {
 protected:
  PlanRequest watched(const std::string& profile, double cost_factor) const {
    return with(land.request({-800, 0}, {800, 0}, profile),
                {.observers = {observer_at(land, {0, -900}, 3000, cost_factor)}});
  }

  Landscape land{{.height_m = [](PlanePoint p) { return std::abs(p.y - 150) < 10 ? 502.4 : 500; }}};
};

TEST_F(BehindABank, AFactorOfOneOnlyMeasures) {
  const Route route = land.plan(watched("foot", 1));
  EXPECT_TRUE(same_path(route, land.plan({-800, 0}, {800, 0}, "foot")));
  EXPECT_NEAR(route.path.exposed_m, 1600, 1);
  EXPECT_TRUE(std::ranges::all_of(route.path.points, &PathPoint::exposed));
}

TEST_F(BehindABank, AWalkerHidesAndATruckIsTooTallTo) {
  const Route walk = land.plan(watched("foot", 10));
  EXPECT_THAT(walk, PassesThrough({0, 165}, 15));
  EXPECT_NEAR(walk.path.exposed_m, 310, 20);

  const Route drive = land.plan(watched("truck", 10));
  const Route unwatched = land.plan({-800, 0}, {800, 0}, "truck");
  EXPECT_THAT(drive, HasLength(1600, 1));
  EXPECT_NEAR(drive.path.cost, 10 * unwatched.path.cost, 1);
  EXPECT_NEAR(drive.path.duration_s, unwatched.path.duration_s, 0.1);
}

TEST_F(BehindABank, ARoadInViewCostsMoreUnlessItIsATunnel) {
  land.line("road", {{-800, 0}, {-800, 300}, {800, 300}, {800, 0}});
  Landscape with_tunnel = land;
  land.line("road", {{-800, 0}, {800, 0}});
  EXPECT_THAT(land.plan(watched("car", 1)), PassesThrough({0, 0}));
  EXPECT_THAT(land.plan(watched("car", 10)), PassesThrough({0, 300}));

  with_tunnel.line("road", {{-800, 0}, {800, 0}}, {{"tunnel", "yes"}});
  const Route under = with_tunnel.plan(watched("car", 10));
  EXPECT_THAT(under, PassesThrough({0, 0}));
  EXPECT_EQ(under.path.exposed_m, 0);
}

TEST_F(BehindABank, TheMetresDoNotDependOnWhichPointsAreDelivered) {
  PlanRequest request = watched("foot", 10);
  const double exposed_m = land.plan(request).path.exposed_m;
  request.path = {.point_spacing_m = 700, .height_offset_m = 30};
  const Path sparse = value_of(plan_route(land.world(), {}, request)).path;
  EXPECT_EQ(sparse.exposed_m, exposed_m);
  EXPECT_FALSE(sparse.points[1].exposed);
}

TEST_F(BehindABank, AFieldHidesTooAndIsRepairedWhenObserversChange) {
  FieldCache cache(kRoomyBytes, kRoomyBytes);
  for (const double cost_factor : {1.0, 10.0, 1.05}) {
    const PlanRequest request = watched("foot", cost_factor);
    const Route route = follow(land, *cache.find(field_world(land), field_for(request)), request);
    CostField fresh(field_world(land), field_for(request));
    EXPECT_TRUE(same_path(route, follow(land, fresh, request)));
    EXPECT_NEAR(route.path.exposed_m, cost_factor == 10 ? 310 : 1600, 25);
  }
}

TEST(Sight, ABridgeIsSeenThoughTheGorgeUnderItIsNot) {
  Landscape land({.height_m = [](PlanePoint p) { return std::abs(p.x) < 60 ? 460 : 500; }});
  land.line("road", {{-300, 0}, {-100, 0}})
      .line("road", {{-100, 0}, {100, 0}}, {{"bridge", "yes"}})
      .line("road", {{100, 0}, {300, 0}});
  PlanRequest request = land.request({-300, 0}, {300, 0}, "car");
  request.mover.move_type = MoveType::kRoadsOnly;
  const Route route = land.plan(with(request, {.observers = {observer_at(land, {-600, 300}, 2000, 3)}}));
  EXPECT_NEAR(route.path.exposed_m, 600, 1);
  EXPECT_NEAR(route.path.cost, 3 * land.plan(request).path.cost, 0.1);
}

TEST(Sight, APreparedGuideChangesNoBit) {
  const Landscape land({.width_m = 4000, .length_m = 4000, .cell_m = 30, .height_m = hills_m});
  const PlanRequest request =
      with(land.request({-1400, -1400}, {1400, 1400}, "foot", {}),
           {.observers = {observer_at(land, {270, 0}, 2000, 5), observer_at(land, {-800, 0}, 1000)}});
  const MetricRegistry metrics;
  const auto guide = PreparedGuide::prepare(land.world(), metrics, as_prepared(request.mover));
  PlanRequest fast = request;
  fast.search.fast = true;
  for (const PlanRequest& each : {request, fast}) {
    const PlanResult warm =
        value_of(plan_route(land.world(), metrics, each, {}, [&] { return guide.get(); }));
    const Route cold = land.plan(each);
    EXPECT_TRUE(same_path(warm, cold));
    EXPECT_LT(warm.statistics.costs_calculated, cold.statistics.costs_calculated);
  }
}

}  // namespace
}  // namespace overland::test
