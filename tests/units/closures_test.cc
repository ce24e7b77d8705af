#include <gmock/gmock.h>

#include <cmath>

#include "planner/schedule/timed_check.h"
#include "planner/schedule/timed_route.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"
#include "tests/units/playback.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::string id_of(const Landscape& land, const std::string& name) {
  return std::ranges::find(land.world().features().all(), name, &Feature::name)->id;
}

PlanResult plan_timed(const Landscape& land, const PlanRequest& request) {
  PlanResult result = plan_on_timetable(land.world(), MetricRegistry(), request);
  if (!result.path.points.empty() && !request.start_speed_mps && !result.path.points.front().escaping) {
    EXPECT_THAT(broken_promises(land, request.mover, result.path), IsEmpty());
  }
  return result;
}

// A river with a bridge on the straight road, and another 700 m to the north.
class TwoBridges : public ::testing::Test {
 protected:
  TwoBridges() {
    land_.line("river", {{0, -2000}, {0, 2000}}, {{"width", "20"}, {"depth", "3"}})
        .line("road.secondary", {{-600, 0}, {-300, 0}, {-30, 0}})
        .line("road.secondary", {{-30, 0}, {30, 0}}, {{"bridge", "yes"}, {"name", "south"}})
        .line("road.secondary", {{30, 0}, {300, 0}, {600, 0}})
        .line("road.secondary", {{-300, 0}, {-300, 700}, {-30, 700}})
        .line("road.secondary", {{-30, 700}, {30, 700}}, {{"bridge", "yes"}, {"name", "north"}})
        .line("road.secondary", {{30, 700}, {300, 700}, {300, 0}});
  }

  PlanRequest closed(TimeWindow during, const std::string& profile = "truck") const {
    return with(land_.request({-550, 0}, {550, 0}, profile), {.closures = {{id_of(land_, "south"), during}}});
  }

  PathCheck check(const Path& path, const Mover& mover, std::optional<PlanePoint> current,
                  std::optional<double> now_s) const {
    std::vector<FollowedPoint> points;
    std::vector<double> times_s;
    for (const PathPoint& point : path.points) {
      points.push_back({point.geodetic, point.way, point.escaping, point.reversing});
      times_s.push_back(path.depart_at_s + point.time_s);
    }
    const CheckRequest request{mover, points, current ? std::optional(land_.place(*current)) : std::nullopt};
    return value_of(check_path_on_timetable(land_.world(), MetricRegistry(), request, {times_s, now_s}));
  }

  Landscape land_;
};

TEST_F(TwoBridges, WaitsShortOfABridgeThatOpensSoon) {
  const Playback path(land_, plan_timed(land_, closed({0, 100})).path);
  ASSERT_THAT(path.waits(), SizeIs(1));
  EXPECT_LT(path.waits()[0].at.x, -30 - 3.5);
  EXPECT_GT(path.waits()[0].at.x, -60);
  EXPECT_NEAR(path.first_near_s({0, 0}, 30), 103, 3);
}

TEST_F(TwoBridges, GoesRoundABridgeThatOpensLate) {
  const Playback path(land_, plan_timed(land_, closed({0, 3600})).path);
  EXPECT_THAT(path.waits(), IsEmpty());
  EXPECT_LT(path.first_near_s({0, 700}, 10), 600);
}

TEST_F(TwoBridges, AWindowThatItMissesChangesNothing) {
  const Path plain = land_.plan({-550, 0}, {550, 0}, "truck").path;
  PlanRequest later = closed({0, 3600});
  later.schedule.depart_at_s = 3600;
  for (const PlanRequest& request : {closed({500, 3600}), later}) {
    const Path path = plan_timed(land_, request).path;
    EXPECT_EQ(path.duration_s, plain.duration_s);
    EXPECT_EQ(path.points.size(), plain.points.size());
    EXPECT_EQ(path.depart_at_s, request.schedule.depart_at_s);
  }
}

TEST_F(TwoBridges, DoesNotWaitOnABridgeOrInAJunction) {
  for (const auto& [zone_x, unsafe] :
       {std::pair(45.0, Line{{-33, 0}, {33, 0}}), std::pair(315.0, Line{{292, 0}, {308, 0}})}) {
    PlanRequest request = with(closed({}), {.closures = {{land_.circle_zone({zone_x, 0}, 10), {0, 110}}}});
    request.mover.move_type = MoveType::kRoadsOnly;
    const Playback path(land_, plan_timed(land_, request).path);
    ASSERT_THAT(path.waits(), SizeIs(1));
    EXPECT_LT(path.waits()[0].at.x, unsafe[0].x);
    EXPECT_GE(path.first_near_s({zone_x, 0}, 10), 110);
  }
}

TEST_F(TwoBridges, WaitsRatherThanMoveAGoalThatIsClosedForAWhile) {
  const PlanResult result =
      plan_timed(land_, with(closed({}), {.closures = {{land_.circle_zone({550, 0}, 40), {0, 900}}}}));
  EXPECT_EQ(result.goal_offset_m, 0);
  EXPECT_GT(result.path.duration_s, 900);
}

TEST_F(TwoBridges, SaysWhatNoWaitGetsPast) {
  const PlanResult result =
      plan_timed(land_, with(closed({}), {.closures = {{id_of(land_, "south"), {.from_s = 5}},
                                                       {id_of(land_, "north"), {.from_s = 5}}}}));
  EXPECT_EQ(result.outcome, Outcome::kUnreachable);
  EXPECT_THAT(result.detail, HasSubstr(id_of(land_, "south") + "\", which is closed from 5 s"));
}

TEST_F(TwoBridges, LeavesAZoneThatIsClosedWhereItStarts) {
  const PlanResult result =
      plan_timed(land_, with(closed({}), {.closures = {{land_.circle_zone({-550, 0}, 40), {0, 900}}}}));
  ASSERT_EQ(result.outcome, Outcome::kFound);
  EXPECT_TRUE(result.path.points.front().escaping);
  EXPECT_LT(result.path.duration_s, 300);
}

TEST_F(TwoBridges, ADearZoneCountsOnlyInItsWindow) {
  const auto crosses = [&](TimeWindow during) {
    const PlanRequest request =
        with(closed({}), {.closures = {{land_.circle_zone({0, 0}, 200, 50), during}}});
    return std::isfinite(Playback(land_, plan_timed(land_, request).path).first_near_s({0, 0}, 100));
  };
  EXPECT_FALSE(crosses({0, 3600}));
  EXPECT_TRUE(crosses({3000, 3600}));
}

TEST_F(TwoBridges, LeavesLateSoAsToArriveOnTime) {
  PlanRequest request = closed({5000, 6000});
  request.schedule.arrive_at_s = 1000;
  PlanResult result = plan_timed(land_, request);
  EXPECT_NEAR(result.path.depart_at_s + result.path.duration_s, 1000, 0.01);
  EXPECT_EQ(result.late_s, 0);

  request.schedule.arrive_at_s = 5500;
  result = plan_timed(land_, request);
  EXPECT_NEAR(result.path.depart_at_s + result.path.duration_s, 5500, 0.5);
  EXPECT_LT(Playback(land_, result.path).first_near_s({0, 700}, 10), 5500);

  request.schedule.arrive_at_s = 20;
  result = plan_timed(land_, request);
  EXPECT_EQ(result.path.depart_at_s, 0);
  EXPECT_DOUBLE_EQ(result.late_s, result.path.duration_s - 20);
}

TEST_F(TwoBridges, StandsAtViaPointsHoweverItsPointsAreDelivered) {
  PlanRequest request = land_.request({-550, 0}, {550, 0}, "foot");
  request.via = {land_.place({-200, 0}), land_.place({200, 0})};
  const double plain_s = land_.plan(request).path.duration_s;
  request.schedule.via_waits_s = {0, 300};
  for (const PathOptions& options : {PathOptions(), {.point_spacing_m = 70}, {.control_points_only = true}}) {
    request.path = options;
    const Playback path(land_, plan_on_timetable(land_.world(), MetricRegistry(), request).path);
    ASSERT_THAT(path.waits(), SizeIs(1));
    EXPECT_NEAR(path.waits()[0].at.x, 200, 0.5);
    EXPECT_NEAR(path.last_s(), plain_s + 300, 1e-6);
  }
}

TEST_F(TwoBridges, CheckPathKnowsTheTime) {
  const Path direct = land_.plan({-550, 0}, {550, 0}, "truck").path;
  const Mover later = closed({500, 900}).mover;
  EXPECT_EQ(check(direct, later, {}, {}).problem, PathProblem::kNone);
  const PathCheck late = check(direct, later, PlanePoint{-400, 0}, 600);
  EXPECT_EQ(late.problem, PathProblem::kBlocked);
  EXPECT_NEAR(late.distance_ahead_m, 370, 10);
  EXPECT_EQ(check(direct, later, PlanePoint{-400, 0}, 900).problem, PathProblem::kNone);
  EXPECT_EQ(check(direct, later, PlanePoint{100, 0}, 600).problem, PathProblem::kNone);

  const PlanRequest soon = closed({0, 100});
  const Playback waiting(land_, plan_timed(land_, soon).path);
  EXPECT_EQ(check(waiting.path(), soon.mover, {}, {}).problem, PathProblem::kNone);
  EXPECT_EQ(check(waiting.path(), soon.mover, waiting.waits().at(0).at, 90).problem, PathProblem::kNone);
  EXPECT_EQ(check(waiting.path(), closed({0, 200}).mover, {}, {}).problem, PathProblem::kBlocked);
}

// A grid of roads, some of them closed for a time, and a search of every way through it.
class TimedGrid {
 public:
  static constexpr int kSide = 4;

  explicit TimedGrid(std::uint32_t seed) {
    Dice dice(seed);
    for (int i = 0; i < kSide * kSide; ++i) {
      const int row = i / kSide;
      nodes_.push_back(PlanePoint{-600.0 + 400 * (i % kSide), -600.0 + 400 * row} + dice.within(100));
    }
    for (int i = 0; i < kSide * kSide; ++i) {
      for (const int next :
           {i % kSide + 1 < kSide ? i + 1 : -1, i + kSide < kSide * kSide ? i + kSide : -1}) {
        if (next < 0) {
          continue;
        }
        land.line("road.residential", {nodes_[i], nodes_[next]}, {{"name", std::to_string(roads_.size())}});
        Road& road = roads_.emplace_back(Road{i, next});
        if (dice.chance(0.4) && i > 0) {
          const double from_s = dice.between(-200, 1200);
          road.closed = {from_s, from_s + dice.between(100, 900)};
        }
      }
    }
    for (std::size_t i = 0; i < roads_.size(); ++i) {
      if (const auto during = roads_[i].closed) {
        overlay.closures.push_back({id_of(land, std::to_string(i)), *during});
      }
    }
  }

  PlanePoint start() const { return nodes_.front(); }
  PlanePoint goal() const { return nodes_.back(); }

  // Each closed road on the way is passed before its window or after it. A wait for a road is on the one
  // before.
  double earliest_arrival_s(double speed_mps, int node = 0, double now_s = 0, double leave_by_s = HUGE_VAL,
                            unsigned seen = 1) const {
    double best_s = node == kSide * kSide - 1 && now_s <= leave_by_s ? now_s : HUGE_VAL;
    for (const Road& road : roads_) {
      const int next = road.a == node ? road.b : (road.b == node ? road.a : -1);
      if (next < 0 || (seen >> next & 1U) != 0 || node == kSide * kSide - 1) {
        continue;
      }
      const auto enter = [&](double at_s, double by_s) {
        if (at_s <= leave_by_s) {
          const double then_s = at_s + distance(nodes_[node], nodes_[next]) / speed_mps;
          best_s = std::min(best_s, earliest_arrival_s(speed_mps, next, then_s, by_s, seen | 1U << next));
        }
      };
      enter(now_s, road.closed ? road.closed->from_s : HUGE_VAL);
      if (road.closed) {
        enter(std::max(now_s, road.closed->until_s), HUGE_VAL);
      }
    }
    return best_s;
  }

  Landscape land;
  Overlay overlay;

 private:
  struct Road {
    int a;
    int b;
    std::optional<TimeWindow> closed;
  };
  std::vector<PlanePoint> nodes_;
  std::vector<Road> roads_;
};

TEST(TimedClosures, ArrivalEqualsThatOfASearchOfEveryWay) {
  int hindered = 0;
  for (std::uint32_t seed = 1; seed <= 60; ++seed) {
    const TimedGrid grid(seed);
    PlanRequest request = grid.land.request(grid.start(), grid.goal(), "foot");
    request.mover.metric = "distance";
    request.mover.move_type = MoveType::kRoadsOnly;
    const Path free = grid.land.plan(request).path;
    const double speed_mps = free.length_m / free.duration_s;
    const double best_s = grid.earliest_arrival_s(speed_mps);
    hindered += static_cast<int>(best_s > free.duration_s + 5);
    // A path rounds each corner by a little.
    EXPECT_NEAR(plan_timed(grid.land, with(request, grid.overlay)).path.duration_s, best_s, 2)
        << "seed " << seed;
  }
  EXPECT_GE(hindered, 20);
}

}  // namespace
}  // namespace overland::test
