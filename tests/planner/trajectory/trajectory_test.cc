#include "planner/trajectory/trajectory.h"

#include <gmock/gmock.h>

#include <cmath>

#include "planner/trajectory/pose.h"
#include "terrain/geo/frame.h"
#include "tests/support/path_checker.h"
#include "tests/support/random_world.h"

namespace overland::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

PathPoint posed(Geodetic place, double heading_deg, double grade = 0, double side_slope = 0) {
  const GroundPose pose{to_surface(place), place.height_m, Frame(place, heading_deg).y_axis(), grade,
                        side_slope};
  PathPoint point;
  set_poses({&pose, 1}, {&point, 1});
  return point;
}

void expect_euler(const PathPoint& point, double psi_deg, double theta_deg, double phi_deg) {
  EXPECT_NEAR(std::remainder(point.orientation.psi_rad / kRadiansPerDegree - psi_deg, 360), 0, 1e-6);
  EXPECT_NEAR(point.orientation.theta_rad / kRadiansPerDegree, theta_deg, 1e-6);
  EXPECT_NEAR(std::remainder(point.orientation.phi_rad / kRadiansPerDegree - phi_deg, 360), 0, 1e-6);
}

TEST(Poses, AreWhatDisExpects) {
  EXPECT_LT(distance(posed({45, 10, 100}, 0).geocentric, {4449028.159, 784483.702, 4487419.120}), 0.001);
  expect_euler(posed({45, 10}, 0), -170, -45, 180);
  expect_euler(posed({45, 10}, 90), 100, 0, -135);
  expect_euler(posed({0, 0}, 90), 90, 0, -90);
}

TEST(Poses, FacingNorthOnTheEquatorStillGivesTheRightAxes) {
  expect_euler(posed({0, 0}, 0), 0, -90, 0);
  expect_euler(posed({0, 70}, 0), 70, -90, 0);
}

TEST(Poses, GroundRisingToTheRightRollsLeft) {
  const PathPoint point = posed({0, 0}, 90, 0, 1);
  EXPECT_NEAR(point.roll_deg, -45, 1e-9);
  expect_euler(point, 90, 0, -135);
  expect_euler(posed({0, 0}, 90, 1, 0), 45, 0, -90);
}

TEST(Poses, KeepFullPrecisionAnywhereOnEarth) {
  Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    const Geodetic place{dice.between(-89.99, 89.99), dice.between(-180, 180), dice.between(-400, 9000)};
    const double heading_deg = dice.between(0, 360);
    const PathPoint point = posed(place, heading_deg);
    ASSERT_LT(distance(to_geocentric(point.geodetic), to_geocentric(place)), 1e-7);
    ASSERT_LT(distance(point.geocentric, to_geocentric(place)), 1e-7);
    ASSERT_NEAR(point.heading_deg, heading_deg, 1e-8);
  }
}

// Hand-made routes over ground that is flat in the west and rises eastwards by 20% from x = 505 m.
class Trajectory : public ::testing::Test {
 protected:
  std::vector<Station> stations(const Line& line, double speed_mps = 4) const {
    std::vector<Station> all;
    for (std::size_t i = 0; i < line.size(); ++i) {
      const PlanePoint next = line[std::min(i + 1, line.size() - 1)];
      const double length_m = distance(line[i], next);
      all.push_back({.surface = land.surface(line[i]),
                     .height_m = land.height_m(line[i]),
                     .slope_window_m = 20,
                     .grade = length_m > 0 ? (land.height_m(next) - land.height_m(line[i])) / length_m : 0,
                     .cost = length_m,
                     .time_s = length_m / speed_mps});
    }
    return all;
  }

  Path drive(const std::vector<std::vector<Station>>& legs, const PathOptions& options = {},
             std::optional<double> heading_deg = {}) const {
    return make_trajectory(legs, land.world(), mobility, options, {heading_deg}).path;
  }

  Landscape land{{.height_m = [](PlanePoint p) { return 500 + 0.2 * std::max(0.0, p.x - 505); }}};
  Mobility mobility{.tight_turn_time_s = 30,
                    .max_acceleration_mps2 = 1,
                    .max_braking_mps2 = 2,
                    .max_lateral_acceleration_mps2 = 1};
};

TEST_F(Trajectory, SpeedsUpCruisesAndBrakes) {
  const Path path = drive({stations({{0, 0}, {0, 400}}, 10)});
  ASSERT_EQ(path.points.size(), 4);
  EXPECT_NEAR(path.points[1].distance_m, 50, 0.001);
  EXPECT_NEAR(path.points[1].speed_mps, 10, 0.001);
  EXPECT_NEAR(path.points[2].distance_m, 375, 0.001);
  EXPECT_EQ(path.points[0].speed_mps + path.points[3].speed_mps, 0);
  EXPECT_NEAR(path.duration_s, 10 + 32.5 + 5, 0.001);
  EXPECT_NEAR(drive({stations({{0, 0}, {0, 12}}, 10)}).duration_s, 4 + 2, 0.001) << "too short to cruise";
  EXPECT_NEAR(drive({stations({{0, 0}, {0, 400}}, 10)}, {}, 0).duration_s, 37.5 + 5, 0.001)
      << "already moving";
}

TEST_F(Trajectory, WithNoLimitsTheDurationIsTheMetrics) {
  mobility = {};
  const Path path = drive({stations({{0, 0}, {0, 100}, {100, 100}})});
  EXPECT_NEAR(path.duration_s, 50, 1e-9);
  EXPECT_NEAR(path.points.front().speed_mps, 4, 1e-6);
  EXPECT_NEAR(path.points[1].heading_deg, 90, 0.01);
}

TEST_F(Trajectory, SlowsForABendAndWaitsAtATightTurn) {
  Line line{{0, -200}};
  for (int angle = 0; angle <= 90; angle += 10) {
    line.push_back(PlanePoint{9, 0} + towards(270 + angle, 9));
  }
  line.insert(line.end(), {{200, 9}, {0, 50}});
  std::vector<Station> leg = stations(line, 10);
  for (std::size_t i = 1; i <= 10; ++i) {
    leg[i].curvature = 1.0 / 9;
  }
  mobility.pedestrian = true;  // So that the same corner takes no time unless it is marked.
  const double without_wait_s = drive({leg}).duration_s;
  leg[11].tight_turn = true;
  const Path path = drive({leg});
  EXPECT_NEAR(path.duration_s, without_wait_s + 30, 1e-9);
  for (const PathPoint& point : path.points) {
    if (point.distance_m > 199.9 && point.distance_m < 214.2) {
      EXPECT_NEAR(point.speed_mps, 3, 1e-6);
    }
    EXPECT_TRUE(!point.tight_turn || point.speed_mps == 0);
  }
}

TEST_F(Trajectory, TotalsLegsAndOffset) {
  std::vector<Station> first = stations({{0, 0}, {505, 0}, {805, 0}});
  first[0].way = Way::kRoad;
  const Path path =
      drive({first, stations({{805, 0}}), stations({{805, 0}, {705, 0}})}, {.height_offset_m = 2});
  EXPECT_NEAR(path.ascent_m, 60, 0.001);
  EXPECT_NEAR(path.descent_m, 20, 0.001);
  EXPECT_NEAR(path.steepest_grade_percent, 20, 0.001);
  EXPECT_NEAR(path.length_by_way_m.at(Way::kRoad), 505, 0.001);
  EXPECT_NEAR(path.points[0].geodetic.height_m, 502, 1e-6);
  EXPECT_NEAR(path.points.back().pitch_deg, -11.31, 0.01);
  ASSERT_EQ(path.legs.size(), 3);
  EXPECT_NEAR(path.legs[0].cost, 805, 1e-9);
  EXPECT_EQ(path.legs[1].first_point, path.legs[1].last_point);
  EXPECT_NEAR(path.legs[2].length_m, 100, 0.001);
  EXPECT_EQ(path.legs[2].last_point + 1, path.points.size());
}

TEST_F(Trajectory, FixedSpacingKeepsTheEndsAndViaPointsAndFindsTheGround) {
  const Path path =
      drive({stations({{495, 0}, {520, 0}}), stations({{520, 0}, {535.001, 0}})}, {.point_spacing_m = 10});
  std::vector<double> distances_m;
  for (const PathPoint& point : path.points) {
    distances_m.push_back(std::round(point.distance_m));
    EXPECT_NEAR(point.geodetic.height_m, land.height_m(land.local(point.geocentric)), 0.001);
  }
  EXPECT_THAT(distances_m, ::testing::ElementsAre(0, 10, 20, 25, 30, 40));
  EXPECT_EQ(path.legs[0].last_point, 3);
  EXPECT_THROW(drive({stations({{0, 0}, {0, 900}})}, {.point_spacing_m = 1e-4}), Failure);
}

TEST_F(Trajectory, ARouteOfNoLengthIsOnePointFacingAsAsked) {
  for (const PathOptions& options :
       {PathOptions{}, PathOptions{.point_spacing_m = 5}, PathOptions{.control_points_only = true}}) {
    const Path path = drive({stations({{0, 0}})}, options, 123);
    ASSERT_EQ(path.points.size(), 1);
    EXPECT_NEAR(path.points[0].heading_deg, 123, 1e-6);
    EXPECT_EQ(path.duration_s + path.length_m + path.steepest_grade_percent + path.points[0].speed_mps, 0);
  }
}

// The checker must itself be able to fail.
class Checker : public Trajectory {
 protected:
  std::vector<std::string> faults(const Line& line, const MobilityOverrides& limits = {},
                                  Way way = Way::kOffRoad, double speed_mps = 4) {
    request = with(land.request(line.front(), line.back(), "truck", limits),
                   {.zones = {land.circle_zone({-800, 800}, 50)}});
    mobility = request.mover.mobility;
    std::vector<Station> leg = stations(line, speed_mps);
    for (Station& station : leg) {
      station.way = way;
    }
    result.path = drive({leg});
    for (PathPoint& point : result.path.points) {
      point.tight_turn = false;  // The trajectory marks sharp corners, which would excuse them.
    }
    return check_path(land, request, result);
  }

  PlanRequest request;
  PlanResult result;
};

TEST_F(Checker, SeesBrokenLimitsOnTheGround) {
  EXPECT_THAT(faults({{0, 0}, {505, 0}, {800, 0}}), IsEmpty());
  EXPECT_THAT(faults({{0, 0}, {800, 0}}), Contains(HasSubstr("leaves the ground")));
  EXPECT_THAT(faults({{600, 0}, {800, 0}}, {.max_grade_up_percent = 10}),
              Contains(HasSubstr("grade of 20%")));
  EXPECT_THAT(faults({{800, 0}, {600, 0}}, {.max_grade_up_percent = 10}), IsEmpty());
  EXPECT_THAT(faults({{800, 0}, {600, 0}}, {.max_grade_down_percent = 10}),
              Contains(HasSubstr("grade of -20%")));
  EXPECT_THAT(faults({{600, 0}, {600, 99}}, {.max_side_slope_percent = 10}),
              Contains(HasSubstr("side slope of 20%")));
  EXPECT_THAT(faults({{0, 0}, {0, 99}, {50, 150}}), Contains(HasSubstr("turns tighter")));
  EXPECT_THAT(faults({{0, 0}, {0, 99}}, {}, Way::kOffRoad, 5), Contains(HasSubstr("the limit is 4.17")));
  EXPECT_THAT(faults({{-900, 800}, {-700, 800}}), Contains(HasSubstr("closed zone")));
}

TEST_F(Checker, SeesObstaclesAndTrafficRules) {
  land.line("barrier", {{-100, 0}, {0, 0}}).line("river", {{-100, -50}, {0, -50}}, {{"depth", "0.5"}});
  land.line("road", {{100, 0}, {100, 99}}, {{"oneway", "yes"}, {"maxweight", "20"}})
      .line("road.steps", {{200, 0}, {200, 99}});
  EXPECT_THAT(faults({{1, -9}, {1, 9}}), Contains(HasSubstr("1.00 m from a barrier")));
  EXPECT_THAT(faults({{-50, -70}, {-50, -30}}), IsEmpty());
  EXPECT_THAT(faults({{-50, -70}, {-50, -30}}, {.fording_depth_m = 0.4}),
              Contains(HasSubstr("from a river")));
  EXPECT_THAT(faults({{100, 0}, {100, 99}}, {}, Way::kRoad), IsEmpty());
  EXPECT_THAT(faults({{100, 0}, {100, 99}}, {}, Way::kBridge), Contains(HasSubstr("wrong way")));
  EXPECT_THAT(faults({{100, 0}, {100, 99}}, {.mass_t = 21}, Way::kRoad), Contains(HasSubstr("closed to it")));
  EXPECT_THAT(faults({{100, 99}, {100, 0}}, {}, Way::kRoad), Contains(HasSubstr("closed to it")));
  EXPECT_THAT(faults({{200, 0}, {200, 99}}, {}, Way::kRoad), Contains(HasSubstr("closed to it")));
  EXPECT_THAT(faults({{150, 0}, {150, 99}}, {}, Way::kRoad), Contains(HasSubstr("not on a road")));
}

TEST_F(Checker, SeesAMovedEndAndHardBraking) {
  ASSERT_THAT(faults({{0, 0}, {0, 99}}), IsEmpty());
  request.goal = land.place({0, 105});
  request.mover.mobility.max_braking_mps2 = 1;
  EXPECT_THAT(check_path(land, request, result),
              ::testing::ElementsAre(HasSubstr("goal 6.0 m"), HasSubstr("changes speed by -2.00")));
}

}  // namespace
}  // namespace overland::test
