// What the search's speed must not change, seen through whole plans.
#include <gtest/gtest.h>

#include <cmath>

#include "base/vectorised.h"
#include "planner/plan.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

PlanRequest walk(const Landscape& land, PlanePoint from, PlanePoint to, double node_spacing_m) {
  PlanRequest request = land.request(from, to, "foot", {.cross_country_penalty = 0});
  request.mover.metric = "distance";
  request.search.node_spacing_m = node_spacing_m;
  return request;
}

PlanRequest fast(PlanRequest request) {
  request.search.fast = true;
  return request;
}

class CostFactor : public testing::TestWithParam<int> {
 protected:
  Landscape land_{{.width_m = 800, .length_m = 800}};
};

// The zone's edges lie halfway between nodes. At a factor of a million, one step in it passes 32 bits.
TEST_P(CostFactor, ZoneWithNoWayRoundIsCrossedAtItsFullCost) {
  const Zone strip = land_.polygon_zone({rectangle({-105, -500}, {95, 500})}, GetParam());
  const Route route = land_.plan(with(walk(land_, {-300, 0}, {300, 0}, 10), {.zones = {strip}}));
  const double cost = 400 + 200.0 * GetParam();
  EXPECT_THAT(route, HasLength(600, 1));
  EXPECT_NEAR(route.statistics.search_cost, cost, 1e-3 * cost);
}

TEST_P(CostFactor, ZoneIsCrossedWhereItIsNarrowest) {
  const Zone waisted = land_.polygon_zone({{{-150, -500},
                                            {150, -500},
                                            {150, 100},
                                            {25, 200},
                                            {150, 300},
                                            {150, 500},
                                            {-150, 500},
                                            {-150, 300},
                                            {-25, 200},
                                            {-150, 100}}},
                                          GetParam());
  EXPECT_THAT(land_.plan(with(walk(land_, {-300, 0}, {300, 0}, 10), {.zones = {waisted}})),
              PassesThrough({0, 200}, 15));
}

TEST_P(CostFactor, ZoneThatCanBeAvoidedCostsOnlyTheDetour) {
  const Zone disc = land_.circle_zone({0, 0}, 100, GetParam());
  const Route route = land_.plan(with(walk(land_, {-300, 0}, {300, 0}, 10), {.zones = {disc}}));
  EXPECT_THAT(route, KeepsAwayFrom({0, 0}, 90));
  EXPECT_NEAR(route.statistics.search_cost, 600 + 2 * 100 * (std::sqrt(2) - 1), 10);
}

TEST_P(CostFactor, BothEndsMayLieInTheZone) {
  const Zone all = land_.circle_zone({0, 0}, 2000, GetParam());
  const Route route = land_.plan(with(walk(land_, {-300, 0}, {303, 0}, 10), {.zones = {all}}));
  EXPECT_THAT(route, HasLength(603, 1));
  EXPECT_NEAR(route.statistics.search_cost, 603.0 * GetParam(), 0.603 * GetParam());
}

INSTANTIATE_TEST_SUITE_P(Overflow, CostFactor, testing::Values(100, 5'000, 60'000, 1'000'000),
                         testing::PrintToStringParamName());

// All that a client could compare.
std::vector<double> numbers_of(const PlanResult& result) {
  std::vector<double> numbers{static_cast<double>(result.outcome), result.statistics.search_cost,
                              result.path.cost};
  for (const PathPoint& p : result.path.points) {
    numbers.insert(numbers.end(), {p.geocentric.x, p.geocentric.y, p.geocentric.z, p.time_s, p.speed_mps,
                                   p.pitch_deg, p.roll_deg, static_cast<double>(p.way)});
  }
  return numbers;
}

class Seed : public testing::TestWithParam<std::uint32_t> {
 protected:
  void TearDown() override { instruction_set = best_instruction_set(); }

  // The world is loaded afresh, so that nothing cached by other instructions is used.
  static std::vector<std::vector<double>> plans_with(InstructionSet set) {
    instruction_set = set;
    const Landscape land = random_landscape(GetParam());
    std::vector<std::vector<double>> plans;
    for (std::uint32_t i = 0; i < 10; ++i) {
      plans.push_back(
          numbers_of(value_of(plan_route(land.world(), {}, random_request(land, 100 * GetParam() + i)))));
    }
    return plans;
  }
};

TEST_P(Seed, EveryInstructionSetGivesTheSameBits) {
  if (best_instruction_set() == InstructionSet::kPortable) {
    GTEST_SKIP() << "this processor has only the portable code";
  }
  const auto portable = plans_with(InstructionSet::kPortable);
  EXPECT_TRUE(std::ranges::any_of(portable, [](const auto& numbers) { return numbers.size() > 100; }));
  for (const InstructionSet set : {InstructionSet::kAvx2, InstructionSet::kAvx512}) {
    if (set <= best_instruction_set()) {
      EXPECT_EQ(plans_with(set), portable) << "set " << static_cast<int>(set);
    }
  }
}

// Landscape::plan checks each path against the promises. The nodes are close, as a short plan is always
// exact.
TEST_P(Seed, FastPlansKeepThePromisesAndFindWhatExactOnesFind) {
  const Landscape land = random_landscape(GetParam());
  int compared = 0;
  for (std::uint32_t seed = 100 * GetParam(); compared < 3; ++seed) {
    SCOPED_TRACE(testing::Message() << "request " << seed);
    PlanRequest request = random_request(land, seed);
    const double distance_m =
        distance(to_surface(request.start.geodetic()), to_surface(request.goal.geodetic()));
    if (distance_m > 900) {
      request.search.node_spacing_m = distance_m / 400;
      const PlanResult exact = value_of(plan_route(land.world(), {}, request));
      EXPECT_THAT(land.plan(fast(request)), HasOutcome(exact.outcome));
      ++compared;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(RandomWorlds, Seed, testing::Range(11U, 15U), testing::PrintToStringParamName());

TEST(FastPlans, ExpandFarFewerNodesForNearlyTheSameCost) {
  const Landscape land(
      {.height_m = [](PlanePoint p) { return 30 * std::sin(p.x / 140) * std::cos(p.y / 110); }});
  PlanRequest request = land.request({-850, -400}, {850, 500}, "foot");
  request.search.node_spacing_m = 4;
  const Route exact = land.plan(request);
  const Route quick = land.plan(fast(request));
  EXPECT_THAT(quick, IsFound());
  EXPECT_LT(quick.statistics.nodes_expanded, exact.statistics.nodes_expanded / 2);
  EXPECT_LT(quick.path.cost, 1.01 * exact.path.cost);
}

// Two walls overlap, 5 m apart, at an angle to the lattice.
Landscape walls_with_a_passage() {
  Landscape land({.width_m = 1200, .length_m = 400});
  land.line("barrier", {{0, -300}, {0, 50}, {40, 100}, {0, 150}});
  land.line("barrier", {{6, 50}, {46, 100}, {6, 150}, {6, 300}});
  return land;
}

TEST(FastPlans, AreStraightOnFlatGroundWhateverTheGrid) {
  const Landscape land;
  PlanRequest request = land.request({-850, -400}, {850, 300}, "foot");
  request.search = {.node_spacing_m = 4, .grid_bearing_deg = 0};
  EXPECT_NEAR(land.plan(fast(request)).path.length_m, std::hypot(1700, 700), 1);
}

TEST(FastPlans, FindAPassageThatOnlyTheFineLatticeHas) {
  const Landscape land = walls_with_a_passage();
  ASSERT_THAT(land.plan(walk(land, {-500, 0}, {500, 0}, 8)), HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(land.plan(fast(walk(land, {-500, 0}, {500, 0}, 2))), PassesThrough({43, 100}));
}

TEST(FastPlans, FindWhatADefaultPlanFindsAmongSlopesThatLeaveFewWays) {
  const Surface hummocks = [](PlanePoint p) {
    return 40 * std::sin(p.x / 170) * std::cos(p.y / 130) +
           8 * std::sin(p.x / 37 + p.y / 53) * std::cos(p.y / 29);
  };
  const Landscape land({.width_m = 3000, .length_m = 3000, .cell_m = 30, .height_m = hummocks});
  EXPECT_THAT(land.plan(fast(land.request({1200, 440}, {1040, -1170}, "car"))), IsFound());
}

TEST(FastPlans, SayWhyAGoalIsUnreachable) {
  Landscape land = walls_with_a_passage();
  land.line("barrier", {{30, 100}, {60, 100}});
  const PlanRequest request = walk(land, {-500, 0}, {500, 0}, 2);
  const Route route = land.plan(fast(request));
  EXPECT_THAT(route, HasOutcome(Outcome::kUnreachable));
  EXPECT_EQ(route.detail, land.plan(request).detail);
}

}  // namespace
}  // namespace overland::test
