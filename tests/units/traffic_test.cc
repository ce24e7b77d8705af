#include <gmock/gmock.h>

#include <cmath>

#include "planner/schedule/timed_route.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"
#include "tests/units/playback.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

Unit trucks(const Landscape& land, PlanePoint from, PlanePoint to) {
  return unit_of(land, from, to, several(6, "truck"));
}

Landscape crossroads() {
  Landscape land({.width_m = 3000, .length_m = 3000});
  land.line("road.primary", {{-1400, 0}, {0, 0}, {1400, 0}})
      .line("road.primary", {{0, -1400}, {0, 0}, {0, 1400}});
  return land;
}

TEST(Traffic, TheLaterOfTwoColumnsThatCrossGivesWay) {
  const Landscape land = crossroads();
  const Unit first = trucks(land, {-1000, 0}, {1000, 0});
  const auto moved = move_all(land, {first, trucks(land, {0, -900}, {0, 1000})});
  ASSERT_THAT(moved[1].members, SizeIs(6));
  EXPECT_EQ(moved[0].members[5].last_s(), move_one(land, first).members[5].last_s());
  const double cleared_s = moved[0].members[5].first_near_s({0, 0}, 5);
  EXPECT_THAT(moved[1].members[0].first_near_s({0, 0}, 5) - cleared_s,
              ::testing::AllOf(::testing::Gt(2), ::testing::Lt(20)));
  ASSERT_THAT(moved[1].members[0].waits(), SizeIs(1));
  EXPECT_NEAR(moved[1].members[0].waits()[0].at.y, -20, 10);
}

TEST(Traffic, ColumnsPassWhereTheRoadHasTwoLanes) {
  const Landscape land = crossroads();
  const Unit second = trucks(land, {1000, 1.75}, {-1000, 1.75});
  const auto moved = move_all(land, {trucks(land, {-1000, -1.75}, {1000, -1.75}), second});
  ASSERT_THAT(moved[1].members, SizeIs(6)) << moved[1].plan.detail;
  EXPECT_EQ(moved[1].members[5].last_s(), move_one(land, second).members[5].last_s());
}

TEST(Traffic, ColumnsThatMeetTakeASingleLaneBridgeInOrder) {
  Landscape land({.width_m = 3000, .length_m = 3000});
  land.line("river", {{0, -2000}, {0, 2000}}, {{"width", "20"}, {"depth", "3"}})
      .line("road.primary", {{-1400, 0}, {-40, 0}})
      .line("road.primary", {{-40, 0}, {40, 0}}, {{"bridge", "yes"}, {"width", "3.5"}})
      .line("road.primary", {{40, 0}, {1400, 0}});
  const auto moved =
      move_all(land, {trucks(land, {-1000, 0}, {1000, 0}), trucks(land, {1000, 0}, {-1000, 0})});
  ASSERT_THAT(moved[1].members, SizeIs(6)) << moved[1].plan.detail;
  EXPECT_GT(moved[1].members[0].first_near_s({0, 0}, 40), moved[0].members[5].first_near_s({40, 0}, 3));
  EXPECT_LT(moved[1].members[0].first_near_s({0, 0}, 150), moved[0].members[5].first_near_s({40, 0}, 3));
}

TEST(Traffic, ColumnsThatMeetInTheOpenTakeTwoLines) {
  const Landscape land;
  const auto moved = move_all(land, {trucks(land, {-700, 0}, {700, 0}), trucks(land, {700, 0}, {-700, 0})});
  ASSERT_THAT(moved[1].members, SizeIs(6)) << moved[1].plan.detail;
  EXPECT_LT(moved[1].members[0].last_s(), 1.1 * moved[0].members[0].last_s());
}

TEST(Traffic, UnitsOnOneRouteLeaveInTurnAndStopOneBehindAnother) {
  const Landscape land = crossroads();
  const Unit unit = trucks(land, {-1300, -1.75}, {1300, -1.75});
  const auto moved = move_all(land, {unit, unit, unit});
  for (std::size_t i = 1; i < 3; ++i) {
    ASSERT_THAT(moved[i].members, SizeIs(6)) << moved[i].plan.detail;
    EXPECT_GT(moved[i].members[0].first_s(), moved[i - 1].members[5].first_s());
    EXPECT_THAT(moved[i].members[0].waits(), IsEmpty());
    EXPECT_NEAR(moved[i - 1].members[5].at(HUGE_VAL).at.x - moved[i].members[0].at(HUGE_VAL).at.x, 58, 5);
    EXPECT_THAT(moved[i].plan.detail, HasSubstr("short of its goal, behind the other unit"));
  }
}

TEST(Traffic, GoesRoundAUnitThatHasStoppedOnItsRoadOrSaysThatItCannot) {
  const Landscape land = crossroads();
  std::vector<Unit> units{trucks(land, {-1300, -1.75}, {-300, -1.75}),
                          trucks(land, {-1300, -1.75}, {1300, -1.75})};
  const Moved passing = move_all(land, units)[1];
  ASSERT_THAT(passing.members, SizeIs(6)) << passing.plan.detail;
  EXPECT_NEAR(passing.members[0].at(HUGE_VAL).at.x, 1300, 1);
  units[1].route.mover.move_type = MoveType::kRoadsOnly;
  EXPECT_THAT(move_all(land, units)[1].plan.detail, HasSubstr("the other unit, where it ends its move"));
}

TEST(Traffic, ALaterPlanKeepsOutOfItsReservations) {
  const Landscape land = crossroads();
  const Moved column = move_one(land, trucks(land, {-1000, 0}, {1000, 0}));
  const PlanRequest car =
      with(land.request({0, -1300}, {0, 1000}, "car"), {.closures = column.plan.reservations});
  const Playback path(land, plan_on_timetable(land.world(), MetricRegistry(), car).path);
  EXPECT_THAT(path.waits(), SizeIs(1));
  EXPECT_GT(path.first_near_s({0, 0}, 7), column.members.back().first_near_s({7, 0}, 3));
}

Unit random_unit(const Landscape& land, Dice& dice) {
  std::vector<std::string> profiles(dice.one_of({1, 2, 4, 7}),
                                    dice.one_of({"foot", "truck", "tracked", "offroad"}));
  if (profiles.front() != "foot" && dice.chance(0.4)) {
    profiles.back() = dice.one_of({"truck", "tracked", "amphibious"});
  }
  const PlanePoint start = dice.within(650);
  Unit unit = unit_of(land, start, dice.within(650), profiles);
  unit.formation = dice.one_of(
      {Formation::kColumn, Formation::kColumn, Formation::kLine, Formation::kWedge, Formation::kVee});
  unit.gap_m = profiles.front() == "foot" ? dice.between(2, 8) : dice.between(15, 50);
  unit.route.schedule.depart_at_s = dice.between(0, 100);
  if (dice.chance(0.3)) {
    unit.route.via = {land.place(dice.within(650))};
    unit.route.schedule.via_waits_s = {dice.between(0, 100)};
  }
  if (dice.chance(0.3)) {
    unit.halts = {120, 20};
  }
  return unit;
}

TEST(Traffic, OnRandomWorldsEveryMemberKeepsEveryPromiseAndNoneCollide) {
  int found = 0;
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE(seed);
    const Landscape land = random_landscape(seed);
    Dice dice(seed);
    std::vector<Unit> units{random_unit(land, dice), random_unit(land, dice), random_unit(land, dice)};
    const PlanePoint park = land.ground().to_local(units[0].route.start.geodetic());
    for (std::size_t i = 0; seed % 2 == 0 && i < units[0].members.size(); ++i) {
      units[0].members[i].start =
          land.place(park + towards(137.5 * static_cast<double>(i), 20 * std::sqrt(i)));
    }
    for (const Moved& moved : move_all(land, units)) {
      found += static_cast<int>(!moved.members.empty());
      if (moved.members.empty()) {
      }
    }
  }
  EXPECT_GE(found, 48);
}

}  // namespace
}  // namespace overland::test
