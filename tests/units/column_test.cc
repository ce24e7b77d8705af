#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "planner/model/load.h"
#include "planner/units/weakest.h"
#include "tests/support/route.h"
#include "tests/units/playback.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::SizeIs;

const MarchTableRow& row(const Moved& moved, const std::string& name) {
  return moved.plan.march_table.at(std::ranges::find(moved.plan.march_table, name, &MarchTableRow::name) -
                                   moved.plan.march_table.begin());
}

double gap_m(const Moved& moved, std::size_t member, double time_s) {
  const auto length_m = [&](std::size_t i) { return moved.unit.members[i].mover.mobility.length_m; };
  return distance(moved.members[member - 1].at(time_s).at, moved.members[member].at(time_s).at) -
         (length_m(member - 1) + length_m(member)) / 2;
}

class LongRoad : public ::testing::Test {
 protected:
  LongRoad() : land_({.width_m = 9000}) { land_.line("road.primary", {{-4400, 0}, {4400, 0}}); }

  Unit trucks(std::size_t count) const {
    Unit unit = unit_of(land_, {-4000, -1.75}, {4000, -1.75}, several(count, "truck"), {.length_m = 8});
    unit.gap_m = 100;
    unit.speed_kmh = 40;
    return unit;
  }

  Landscape land_;
};

TEST_F(LongRoad, TwentyVehiclesAre2060MetresLongAndPassIn185Seconds) {
  Unit unit = trucks(20);
  unit.route.via = {land_.place({0, -1.75})};
  const Moved moved = move_one(land_, unit);
  EXPECT_DOUBLE_EQ(moved.plan.length_m, 2060);
  EXPECT_NEAR(moved.plan.pass_time_s, 185.4, 0.01);
  const MarchTableRow& via = row(moved, "via 1");
  EXPECT_NEAR(via.distance_m, 4000, 1);
  EXPECT_NEAR(via.clear_s - via.arrive_s, 185.4, 0.5);
  EXPECT_NEAR(moved.members[0].first_near_s({0, -1.75}, 1), via.arrive_s, 0.2);
  for (std::size_t member = 1; member < 20; ++member) {
    EXPECT_NEAR(gap_m(moved, member, via.arrive_s), 100, 0.5);
    EXPECT_NEAR(gap_m(moved, member, HUGE_VAL), 100, 0.1);
  }
}

TEST_F(LongRoad, Closing200MetresAt50OnAColumnAt40Takes72Seconds) {
  Unit unit = trucks(2);
  unit.route.start = land_.place({-3000, -1.75});
  unit.catch_up_speed_kmh = 50;
  unit.members[0].start = unit.route.start;
  unit.members[1].start = land_.place({-3500, -1.75});
  const Moved moved = move_one(land_, unit);
  ASSERT_THAT(moved.members, SizeIs(2));
  EXPECT_NEAR(gap_m(moved, 1, 30) - gap_m(moved, 1, 30 + 72), 200, 1);
  EXPECT_NEAR(gap_m(moved, 1, 300), 100, 0.5);
  EXPECT_NEAR(std::ranges::max(moved.members[1].path().points, {}, &PathPoint::speed_mps).speed_mps, 50 / 3.6,
              1e-6);
}

TEST_F(LongRoad, ClosesUpAtAHaltAndOpensAgain) {
  Unit unit = trucks(5);
  unit.route.via = {land_.place({-1000, -1.75})};
  unit.route.schedule = {.depart_at_s = 36'000, .via_waits_s = {600}};
  const Moved moved = move_one(land_, unit);
  const MarchTableRow& via = row(moved, "via 1");
  EXPECT_GT(via.arrive_s, 36'000);
  EXPECT_GT(via.clear_s - via.arrive_s, 600);
  for (std::size_t member = 1; member < 5; ++member) {
    EXPECT_THAT(moved.members[member].waits(), SizeIs(1));
    EXPECT_NEAR(gap_m(moved, member, via.arrive_s + 300), 50, 0.1);
    EXPECT_NEAR(gap_m(moved, member, via.arrive_s + 900), 100, 0.5);
  }
}

TEST_F(LongRoad, WalkersHaltTenMinutesInEachHour) {
  Unit unit = unit_of(land_, {-4300, 0}, {4300, 0}, several(6, "foot"));
  unit.halts = {3600, 600};
  const Moved moved = move_one(land_, unit);
  EXPECT_THAT(moved.plan.march_table,
              ElementsAre(Field(&MarchTableRow::name, "start"), Field(&MarchTableRow::name, "halt 1"),
                          Field(&MarchTableRow::name, "halt 2"), Field(&MarchTableRow::name, "goal")));
  const auto waits = moved.members[0].waits();
  ASSERT_THAT(waits, SizeIs(2));
  EXPECT_NEAR(waits[0].from_s, 3000, 5);
  EXPECT_NEAR(waits[0].until_s - waits[0].from_s, 600, 1e-6);
  EXPECT_NEAR(waits[1].from_s, 6600, 10);
  EXPECT_NEAR(gap_m(moved, 3, 1000), 5, 0.2);
}

TEST_F(LongRoad, ArrivesWhenItIsDue) {
  Unit unit = trucks(3);
  unit.route.schedule.arrive_at_s = 5000;
  EXPECT_NEAR(row(move_one(land_, unit), "goal").arrive_s, 5000, 0.01);
  unit.route.schedule.arrive_at_s = 100;
  const Moved late = move_one(land_, unit);
  EXPECT_DOUBLE_EQ(late.plan.late_s, row(late, "goal").arrive_s - 100);
}

TEST_F(LongRoad, ClosesUpOnAShortRouteOrSaysThatItCannot) {
  Unit unit = trucks(10);
  unit.route.goal = land_.place({-3700, -1.75});
  EXPECT_THAT(move_one(land_, unit).members, SizeIs(10));
  unit.route.goal = land_.place({-3950, -1.75});
  EXPECT_THAT(move_one(land_, unit).plan.detail, HasSubstr("no room for members["));
}

TEST_F(LongRoad, FallsInFromAParkInAnyOrder) {
  Unit unit = trucks(6);
  const Line park{{-4060, 60}, {-4000, 30}, {-4030, 60}, {-3950, -40}, {-4060, 30}, {-4100, -1.75}};
  for (std::size_t i = 0; i < park.size(); ++i) {
    unit.members[i].start = land_.place(park[i]);
    unit.members[i].start_heading_deg = 90;
  }
  const Moved moved = move_one(land_, unit);
  ASSERT_THAT(moved.members, SizeIs(6)) << moved.plan.detail;
  for (std::size_t i = 0; i < park.size(); ++i) {
    EXPECT_LT(distance(moved.members[i].at(0).at, park[i]), 0.1);
    EXPECT_EQ(moved.members[i].first_s(), 0);
    EXPECT_NEAR(moved.members[i].at(HUGE_VAL).at.x, 4000 - 108.0 * static_cast<double>(i), 0.5);
  }
}

TEST(Column, ItsLeaderWaitsForTheTailAtSlowGoing) {
  Landscape land({.width_m = 6000});
  land.line("road.primary", {{-2900, 0}, {-1500, 0}})
      .line("road.primary", {{-1500, 0}, {-1300, 0}}, {{"maxspeed", "8"}})
      .line("road.primary", {{-1300, 0}, {2900, 0}});
  const Moved moved = move_one(land, unit_of(land, {-2800, 0}, {2800, 0}, several(10, "truck")));
  for (int time_s = 100; time_s < moved.members[0].last_s(); time_s += 5) {
    for (std::size_t member = 1; member < 10; ++member) {
      EXPECT_THAT(gap_m(moved, member, time_s), ::testing::AllOf(::testing::Gt(24), ::testing::Lt(85)))
          << time_s;
    }
  }
}

TEST(Column, AMixedOneTakesTheBridgeThatBearsItsHeaviest) {
  Landscape land;
  land.line("river", {{0, -2000}, {0, 2000}}, {{"width", "20"}, {"depth", "3"}})
      .line("road.secondary", {{-700, 0}, {-300, 0}, {-30, 0}})
      .line("road.secondary", {{-30, 0}, {30, 0}}, {{"bridge", "yes"}, {"maxweight", "7"}})
      .line("road.secondary", {{30, 0}, {300, 0}, {700, 0}})
      .line("road.secondary", {{-300, 0}, {-300, 500}, {-30, 500}})
      .line("road.secondary", {{-30, 500}, {30, 500}}, {{"bridge", "yes"}, {"name", "Iron Bridge"}})
      .line("road.secondary", {{30, 500}, {300, 500}, {300, 0}});
  const Moved moved =
      move_one(land, unit_of(land, {-650, 0}, {650, 0}, {"car", "offroad", "truck", "tracked"}));
  ASSERT_THAT(moved.members, SizeIs(4)) << moved.plan.detail;
  const MarchTableRow& bridge = row(moved, "bridge: Iron Bridge");
  EXPECT_NEAR(moved.members.front().first_near_s({0, 500}, 30), bridge.arrive_s, 1);
  EXPECT_NEAR(moved.members.back().first_near_s({36, 498}, 3), bridge.clear_s, 1);
}

TEST(Column, NoMemberHaltsOnABridge) {
  Landscape land;
  land.line("river", {{0, -2000}, {0, 2000}}, {{"width", "100"}, {"depth", "3"}})
      .line("road.secondary", {{-900, 0}, {-70, 0}})
      .line("road.secondary", {{-70, 0}, {70, 0}}, {{"bridge", "yes"}})
      .line("road.secondary", {{70, 0}, {900, 0}});
  Unit unit = unit_of(land, {-850, 0}, {850, 0}, several(8, "truck"));
  unit.route = with(unit.route, {.closures = {{land.circle_zone({200, 0}, 50), {0, 400}}}});
  unit.route.mover.move_type = MoveType::kRoadsOnly;
  const Moved moved = move_one(land, unit);
  ASSERT_THAT(moved.members, SizeIs(8));
  EXPECT_LT(row(moved, "wait 1").arrive_s, 200);
  for (const Playback& member : moved.members) {
    EXPECT_GT(std::abs(member.at(350).at.x), 70 + 3.5);
    EXPECT_GE(member.first_near_s({200, 0}, 50), 400);
  }
}

TEST(Column, TakesTurnsWhereItsRouteCrossesItself) {
  const Landscape land;
  Unit unit = unit_of(land, {-700, 0}, {0, -900}, several(14, "tracked"));
  unit.route.via = {land.place({100, 0}), land.place({100, 100}), land.place({0, 100})};
  EXPECT_THAT(move_one(land, unit).members, SizeIs(14));
}

TEST(Column, TheWeakestHasTheWorstOfEachLimit) {
  const Landscape land;
  const Mobility weakest = weakest_of(unit_of(land, {}, {100, 0}, {"car", "truck", "amphibious"})).mobility;
  EXPECT_EQ(weakest.max_grade_up_percent, 20);
  EXPECT_EQ(weakest.turning_radius_m, 11);
  EXPECT_EQ(weakest.width_m, 2.7);
  EXPECT_EQ(weakest.top_speed_kmh, 60);
  EXPECT_FALSE(weakest.swims);
  EXPECT_EQ(weakest.fording_depth_m, 0.25);
  EXPECT_THAT(weakest.impassable_types, ::testing::Contains("landcover.forest"));
}

TEST(LoadClass, FollowsFromTheMassOnTracksAndOnWheels) {
  EXPECT_NEAR(load_class({.mass_t = 36.3, .tracked = true}), 40, 0.05);
  EXPECT_NEAR(load_class({.mass_t = 72.6, .tracked = true}), 80, 0.05);
  EXPECT_NEAR(load_class({.mass_t = 42.6}), 40, 0.05);
  EXPECT_NEAR(load_class({.mass_t = 83.5}), 80, 0.05);
  EXPECT_NEAR(load_class({.mass_t = 20 * 0.907}), 0.85 * 20, 0.05);
}

}  // namespace
}  // namespace overland::test
