#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/route.h"
#include "tests/units/playback.h"

namespace overland::test {
namespace {

using ::testing::SizeIs;

// For a unit that heads east: each member's metres behind the leader, and to its right.
void expect_slots(const Moved& moved, double time_s, const Line& slots, double within_m) {
  ASSERT_THAT(moved.members, SizeIs(slots.size() + 1)) << moved.plan.detail;
  const PlanePoint leader = moved.members[0].at(time_s).at;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const PlanePoint slot = leader - moved.members[i + 1].at(time_s).at;
    EXPECT_LT(distance(slot, slots[i]), within_m)
        << "member " << i + 1 << " is at " << slot.x << ", " << slot.y << " at " << time_s << " s";
  }
}

Line wedge_of_four() { return {{35.4, 35.4}, {35.4, -35.4}, {70.7, 70.7}}; }

TEST(Formation, HoldsItsSlotsFromStartToGoal) {
  const Landscape land;
  const std::vector<std::pair<Formation, Line>> shapes{
      {Formation::kLine, {{0, 50}, {0, -50}, {0, 100}}},
      {Formation::kWedge, wedge_of_four()},
      {Formation::kVee, {{-35.4, 35.4}, {-35.4, -35.4}, {-70.7, 70.7}}}};
  for (const auto& [formation, slots] : shapes) {
    Unit unit = unit_of(land, {-600, 0}, {600, 0}, several(4, "tracked"));
    unit.formation = formation;
    const Moved moved = move_one(land, unit);
    for (const double time_s : {0.0, 60.0, 120.0, HUGE_VAL}) {
      expect_slots(moved, time_s, slots, 1);
    }
  }
}

TEST(Formation, WorksForPeopleOnFoot) {
  const Landscape land({.height_m = [](PlanePoint p) { return 5 * std::sin(p.x / 90) + 0.05 * p.y; }});
  Unit unit = unit_of(land, {-300, 0}, {300, 0}, several(5, "foot"));
  unit.formation = Formation::kWedge;
  expect_slots(move_one(land, unit), 250, {{3.5, 3.5}, {3.5, -3.5}, {7.1, 7.1}, {7.1, -7.1}}, 1.5);
}

TEST(Formation, ClosesForABridgeAndOpensAgain) {
  Landscape land({.width_m = 4000, .length_m = 4000});
  land.line("river", {{0, -2500}, {0, 2500}}, {{"width", "20"}, {"depth", "3"}})
      .line("road.unclassified", {{-30, 0}, {30, 0}}, {{"bridge", "yes"}, {"width", "3.5"}});
  for (const Formation formation : {Formation::kLine, Formation::kVee, Formation::kWedge}) {
    Unit unit = unit_of(land, {-1200, 0}, {1500, 0}, several(4, "tracked"));
    unit.formation = formation;
    const Moved moved = move_one(land, unit);
    ASSERT_THAT(moved.members, SizeIs(4)) << moved.plan.detail;
    for (std::size_t i = 1; i < 4; ++i) {
      EXPECT_GT(moved.members[i].first_near_s({0, 0}, 3), moved.members[i - 1].first_near_s({0, 0}, 3) + 3);
      EXPECT_LT(moved.members[i].first_near_s({0, 0}, 3), HUGE_VAL);
      EXPECT_THAT(moved.members[i].waits(), ::testing::IsEmpty());
    }
    if (formation == Formation::kWedge) {
      expect_slots(moved, moved.members[0].first_near_s({-700, 0}, 10), wedge_of_four(), 2);
      expect_slots(moved, moved.members[0].first_near_s({700, 0}, 10), wedge_of_four(), 2);
    }
  }
}

TEST(Formation, GoesRoundOneSideOfALakeWithoutClosing) {
  Landscape land({.width_m = 3000, .length_m = 3000});
  land.area("water", circle({0, 0}, 80), {{"depth", "5"}});
  Unit unit = unit_of(land, {-1000, 0}, {1000, 0}, several(4, "tracked"));
  unit.formation = Formation::kWedge;
  const Moved moved = move_one(land, unit);
  ASSERT_THAT(moved.members, SizeIs(4));
  const double abreast_s = moved.members[0].first_near_s({0, 0}, 200) + 15;
  for (const Playback& member : moved.members) {
    EXPECT_GT(member.at(abreast_s).at.y * moved.members[0].at(abreast_s).at.y, 0);
  }
  EXPECT_GT(std::abs(moved.members[1].at(abreast_s).at.y - moved.members[2].at(abreast_s).at.y), 60);
}

TEST(Formation, IsAColumnOnARoad) {
  Landscape land;
  land.line("road.primary", {{-900, 0}, {900, 0}});
  Unit unit = unit_of(land, {-800, -1.75}, {800, -1.75}, several(3, "offroad"));
  unit.formation = Formation::kLine;
  expect_slots(move_one(land, unit), HUGE_VAL, {{54.6, 0}, {109.2, 0}}, 0.5);
}

TEST(Formation, MembersThatStandInTheirSlotsKeepThem) {
  const Landscape land;
  Unit unit = unit_of(land, {-600, 0}, {600, 0}, several(4, "tracked"));
  unit.formation = Formation::kWedge;
  for (std::size_t i = 0; i < 4; ++i) {
    unit.members[i].start =
        land.place(PlanePoint{-600, 0} - (i == 0 ? PlanePoint() : wedge_of_four()[i - 1]));
  }
  expect_slots(move_one(land, unit), 20, wedge_of_four(), 2);
}

}  // namespace
}  // namespace overland::test
