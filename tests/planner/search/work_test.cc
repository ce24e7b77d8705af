// A guard on speed that reads no clock. Fixed plans may do a third more work than they did when their counts
// were written here. A change that makes one much cheaper should write its new counts.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/route.h"

namespace overland::test {
namespace {

struct Work {
  double expanded;
  double priced;
};

void expect_work(const Route& route, Outcome outcome, Work usual) {
  constexpr double kAllowance = 4.0 / 3;
  EXPECT_THAT(route, HasOutcome(outcome));
  EXPECT_LE(route.statistics.nodes_expanded, kAllowance * usual.expanded);
  EXPECT_LE(route.statistics.costs_calculated, kAllowance * usual.priced);
}

Landscape mountains() {
  const auto height_m = [](PlanePoint p) {
    return 1500 + 250 * std::sin(p.x / 1300) * std::cos(p.y / 900) + 40 * std::sin((p.x - 2 * p.y) / 500);
  };
  return Landscape({.width_m = 15'000, .length_m = 12'000, .cell_m = 30, .height_m = height_m});
}

TEST(Work, OfALongWalk) {
  const Landscape land = mountains();
  expect_work(land.plan({-6000, -3000}, {6000, 2500}, "foot"), Outcome::kFound,
              {.expanded = 44'900, .priced = 2'310'000});
}

TEST(Work, OfALongFastWalk) {
  const Landscape land = mountains();
  PlanRequest request = land.request({-6000, -3000}, {6000, 2500}, "foot");
  request.search.fast = true;
  expect_work(land.plan(request), Outcome::kFound, {.expanded = 43'600, .priced = 1'690'000});
}

TEST(Work, OfADriveAlongRoads) {
  Landscape land = mountains();
  land.line("road.primary", {{-6000, -2900}, {-3000, 500}, {1000, 0}, {5900, 2500}});
  land.line("road.track", {{-3000, 500}, {-2000, 5000}}).line("road.tertiary", {{1000, 0}, {3000, -5000}});
  expect_work(land.plan({-6000, -3000}, {6000, 2500}, "offroad"), Outcome::kFound,
              {.expanded = 1'840, .priced = 122'000});
}

TEST(Work, OfAShortWalk) {
  expect_work(Landscape().plan({0, 0}, {90, 60}, "foot"), Outcome::kFound,
              {.expanded = 16, .priced = 24'600});
}

TEST(Work, OfFindingAGoalWalledIn) {
  Landscape land = mountains();
  land.line("barrier", {{5800, 2300}, {6200, 2300}, {6200, 2700}, {5800, 2700}, {5800, 2300}});
  expect_work(land.plan({-6000, -3000}, {6000, 2500}, "foot"), Outcome::kUnreachable,
              {.expanded = 20'700, .priced = 934'000});
}

}  // namespace
}  // namespace overland::test
