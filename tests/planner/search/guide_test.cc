// Default plans: that they find what exists, nearly at the least cost, and that a prepared guide changes no
// bit.

#include <gmock/gmock.h>

#include <cmath>

#include "planner/guide/prepared.h"
#include "planner/plan.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

class SteepHill : public testing::TestWithParam<int> {
 protected:
  const double slope_ = GetParam() / 100.0;
  Landscape land_{{.width_m = 3000, .length_m = 3000, .cell_m = 10, .height_m = [this](PlanePoint p) {
                     return 300 + slope_ * std::clamp(p.y, -400.0, 400.0);
                   }}};

  PlanRequest climb(PlanePoint from, PlanePoint to) const {
    return land_.request(from, to, "truck", {.max_grade_percent = 15, .max_side_slope_percent = 30});
  }
};

TEST_P(SteepHill, IsClimbedAtTheGradeLimitInAFewTraverses) {
  for (const double aside_m : {0, 130, -310}) {
    const Route route = land_.plan(climb({0, -600}, {aside_m, 600}));
    // The allowance is for the turns, and for shunting at the sharpest.
    const double least_m = 400 + 800 * slope_ / 0.15;
    EXPECT_THAT(route, HasLength(least_m, 0.1 * least_m + 10 * route.tight_turns()));
    EXPECT_LE(route.tight_turns(), 4);
  }
}

TEST_P(SteepHill, IsClimbedOnAGivenGridToo) {
  PlanRequest request = climb({0, -600}, {0, 600});
  request.search.node_spacing_m = 25;
  EXPECT_THAT(land_.plan(request), IsFound());
}

INSTANTIATE_TEST_SUITE_P(Percent, SteepHill, testing::Values(20, 22, 24, 28),
                         testing::PrintToStringParamName());

// A wall through the origin at an angle, with a gap some way along it.
Landscape wall_with_gap(double angle, double gap_m, double half_length_m) {
  Landscape land({.width_m = 6000, .length_m = 6000, .cell_m = 50});
  const PlanePoint along{std::sin(angle), std::cos(angle)};
  land.line("barrier", {-half_length_m * along, 107 * along});
  return land.line("barrier", {(107 + gap_m) * along, half_length_m * along});
}

TEST(Gaps, InAWallAreFoundWhateverItsAngle) {
  for (const double angle : {0.0, 0.3, 0.8}) {
    for (const double half_length_m : {1500, 6000}) {
      EXPECT_THAT(wall_with_gap(angle, 4, half_length_m).plan({-2500, 23}, {2500, -11}, "truck"),
                  HasLength(5010, 60));
    }
  }
}

TEST(Gaps, ThatAreNarrowerThanTheMoverGetNoNodes) {
  EXPECT_THAT(wall_with_gap(0.3, 1, 6000).plan({-2500, 23}, {2500, -11}, "foot"), HasLength(5010, 60));
  EXPECT_GT(wall_with_gap(0.3, 1, 1500).plan({-2500, 23}, {2500, -11}, "truck").path.length_m, 5500);
}

TEST(Gaps, BetweenAFenceAndALakeAreFound) {
  Landscape land({.width_m = 6000, .length_m = 6000, .cell_m = 50});
  land.area("water", {{-200, 211}, {200, 211}, {200, 1900}, {-200, 1900}})
      .line("barrier", {{7, -1900}, {7, 206}});
  EXPECT_THAT(land.plan({-2500, 0}, {2500, 0}, "truck"), PassesThrough({7, 208}));
}

std::vector<double> bits_of(const PlanResult& result) {
  std::vector<double> numbers{static_cast<double>(result.outcome), result.statistics.search_cost,
                              result.path.cost};
  for (const PathPoint& p : result.path.points) {
    numbers.insert(numbers.end(),
                   {p.geocentric.x, p.geocentric.y, p.geocentric.z, p.time_s, p.speed_mps, p.heading_deg});
  }
  return numbers;
}

class Prepared : public testing::TestWithParam<std::uint32_t> {};

// Random requests have overridden profiles, and some have overlays, via points, headings or a goal radius.
TEST_P(Prepared, GuideChangesNoBit) {
  const Landscape land = GetParam() % 2 == 0 ? random_landscape(GetParam()) : rough_landscape(GetParam());
  const MetricRegistry metrics;
  Dice dice(GetParam());
  int used = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    PlanRequest request = random_request(land, 100 * GetParam() + seed);
    request.start = land.place(PlanePoint{-640, -600} + dice.within(100));
    request.goal = land.place(PlanePoint{640, 600} + dice.within(100));
    request.search = {.fast = seed % 3 == 0};
    Mover plain = request.mover;
    plain.overlay = nullptr;
    const auto guide = PreparedGuide::prepare(land.world(), metrics, plain);
    const PlanResult warm =
        value_of(plan_route(land.world(), metrics, request, {}, [&] { return ++used, guide.get(); }));
    EXPECT_EQ(bits_of(warm), bits_of(land.plan(request)));
  }
  EXPECT_GT(used, 0);
}

INSTANTIATE_TEST_SUITE_P(RandomWorlds, Prepared, testing::Range(1U, 7U), testing::PrintToStringParamName());

// On a level chequerboard of streets, a great many routes tie.
TEST(PreparedGuide, SettlesTiesAsALatticeDoesAndExpandsFewerNodes) {
  Landscape land({.width_m = 5000, .length_m = 5000, .cell_m = 50});
  for (double at_m = -2100; at_m <= 2100; at_m += 300) {
    Line north;
    Line east;
    for (double along_m = -2100; along_m <= 2100; along_m += 300) {
      north.push_back({at_m, along_m});
      east.push_back({along_m, at_m});
    }
    land.line("road.residential", north).line("road.residential", east);
  }
  const MetricRegistry metrics;
  for (const char* const profile : {"car", "foot"}) {
    const auto guide = PreparedGuide::prepare(land.world(), metrics, land.request({}, {}, profile).mover);
    for (const PlanePoint goal : {PlanePoint{1800, 1650}, {1234, 987}, {-1800, 1800}}) {
      const PlanRequest request = land.request({-1800, -1650}, goal, profile);
      const PlanResult warm =
          value_of(plan_route(land.world(), metrics, request, {}, [&] { return guide.get(); }));
      const Route cold = land.plan(request);
      EXPECT_EQ(bits_of(warm), bits_of(cold));
      EXPECT_LT(warm.statistics.costs_calculated, cold.statistics.costs_calculated);
    }
  }
}

TEST(PreparedGuide, CanBeInterruptedAndKeepsToItsMemory) {
  const Landscape land;
  const MetricRegistry metrics;
  const Mover mover = land.request({}, {}, "foot").mover;
  const std::stop_source stop;
  const Control stopping{.stop = stop.get_token(),
                         .on_progress = [&](const Progress&) { stop.request_stop(); }};
  EXPECT_THROW(PreparedGuide::prepare(land.world(), metrics, mover, stopping), Interrupted);
  EXPECT_THROW(PreparedGuide::prepare(land.world(), metrics, mover, {.memory_limit_bytes = 100'000}),
               Failure);
}

}  // namespace
}  // namespace overland::test
