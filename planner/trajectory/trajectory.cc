#include "planner/trajectory/trajectory.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/trajectory/course.h"
#include "planner/trajectory/pose.h"
#include "planner/trajectory/samples.h"
#include "planner/trajectory/steps.h"
#include "planner/trajectory/timetable.h"
#include "terrain/geo/frame.h"

namespace overland {
namespace {

constexpr double kArcStepCosine = 0.96;  // Chords of an arc turn by 15 degrees at most.

// The segment that leaves a station, or at the end the one that arrives.
std::size_t segment_at(const Course& course, std::size_t station) {
  return station == course.last() && station > 0 ? station - 1 : station;
}

Geocentric forward_at(const Course& course, const Sample& sample) {
  const std::size_t i = segment_at(course, sample.station);
  const bool on_arc = sample.offset_m == 0 && i == sample.station && i > 0 &&
                      course.stations[i].curvature != 0 && course.turn_cosine(i) > kArcStepCosine;
  return on_arc && !course.stations[i].tight_turn ? course.nose(i - 1) + course.nose(i) : course.nose(i);
}

// The heading asked for. With no speed given, one that the route does not set off on is not shown.
Geocentric first_forward(const Course& course, const EndStates& ends) {
  if (!ends.start_heading_deg && course.last() > 0) {
    return course.nose(0);
  }
  const Geocentric asked =
      Frame(to_geodetic(course.stations[0].surface), ends.start_heading_deg.value_or(0)).y_axis();
  return course.last() == 0 || ends.start_speed_mps || dot(asked, course.nose(0)) > kArcStepCosine
             ? asked
             : course.nose(0);
}

std::vector<PathPoint> points_at(std::span<const Sample> samples, const Course& course, const Timing& timing,
                                 double height_offset_m, const EndStates& ends) {
  std::vector<PathPoint> points;
  std::vector<GroundPose> poses;
  points.reserve(samples.size());
  poses.reserve(samples.size());
  for (const Sample& sample : samples) {
    const Station& segment = course.stations[segment_at(course, sample.station)];
    const Timing::Moment moment = timing.at(sample.station, sample.offset_m);
    poses.push_back({.surface = sample.surface,
                     .height_m = sample.height_m + height_offset_m,
                     .forward = sample.station == 0 && sample.offset_m == 0 ? first_forward(course, ends)
                                                                            : forward_at(course, sample),
                     .grade = segment.reversing ? -segment.grade : segment.grade,
                     .side_slope = segment.reversing ? -segment.side_slope : segment.side_slope});
    points.push_back({.distance_m = course.distance_m[sample.station] + sample.offset_m,
                      .time_s = moment.time_s + (sample.ends_a_wait ? timing.stands_s(sample.station) : 0),
                      .way = segment.way,
                      .tight_turn = sample.tight_turn,
                      .escaping = segment.escaping && sample.station < course.last(),
                      .reversing = segment.reversing,
                      .speed_mps = moment.speed_mps});
  }
  if (points.size() > 1) {
    points.back().way = points[points.size() - 2].way;
  }
  // The last point's time is that at which it has turned.
  if (course.stations.back().tight_turn && ends.goal_heading_deg) {
    poses.back().forward = Frame(to_geodetic(poses.back().surface), *ends.goal_heading_deg).y_axis();
  }
  set_poses(poses, points);
  return points;
}

void add_legs(const Course& course, std::span<const Sample> samples, Path& path) {
  std::uint32_t point = 0;
  std::size_t station = 0;
  for (const std::size_t end : course.leg_ends) {
    PathLeg& leg = path.legs.emplace_back(PathLeg{.first_point = point});
    while (samples[point].station < end) {
      ++point;
    }
    if (path.legs.size() == course.leg_ends.size()) {
      point = static_cast<std::uint32_t>(samples.size() - 1);
    }
    for (; station < end; ++station) {
      leg.cost += course.stations[station].cost;
    }
    leg.last_point = point;
    leg.length_m = path.points[point].distance_m - path.points[leg.first_point].distance_m;
    leg.duration_s = path.points[point].time_s - path.points[leg.first_point].time_s;
    path.cost += leg.cost;
  }
}

// Totals are the route's, whichever points are delivered.
void add_totals(const Course& course, Path& path) {
  std::array<double, static_cast<std::size_t>(Way::kOtherPreferred) + 1> by_way_m{};
  for (std::size_t i = 0; i < course.last(); ++i) {
    const double rise_m = course.stations[i + 1].height_m - course.stations[i].height_m;
    path.ascent_m += std::max(rise_m, 0.0);
    path.descent_m += std::max(-rise_m, 0.0);
    path.unmapped_m += course.stations[i].unmapped ? course.length_m(i) : 0;
    by_way_m[static_cast<std::size_t>(course.stations[i].way)] += course.length_m(i);
  }
  for (std::size_t way = 0; way < by_way_m.size(); ++way) {
    if (by_way_m[way] > 0) {
      path.length_by_way_m[static_cast<Way>(way)] = by_way_m[way];
    }
  }
  path.length_m = path.points.back().distance_m;
  path.duration_s = path.points.back().time_s;
  path.steepest_grade_percent = 100 * course.steepest_grade();
}

}  // namespace

Course course_of(std::span<const std::vector<Station>> legs, const Mobility& mobility) {
  constexpr double kSharpCosine = 0.965;
  Course course(legs);
  for (std::size_t i = 1; i < course.last() && mobility.turning_radius_m > 0; ++i) {
    course.stations[i].tight_turn = course.stations[i].tight_turn || course.turn_cosine(i) < kSharpCosine;
  }
  return course;
}

Path path_along(const Course& course, const Timing& timing, const World& world, const Mobility& mobility,
                const PathOptions& options, const EndStates& ends) {
  const std::vector<Sample> samples = choose_samples(course, timing, world, options);
  Path path{.points = points_at(samples, course, timing, options.height_offset_m, ends)};
  add_legs(course, samples, path);
  path.steps = steps_of(course, timing, samples, world, mobility);
  add_totals(course, path);
  return path;
}

Trajectory make_trajectory(std::span<const std::vector<Station>> legs, const World& world,
                           const Mobility& mobility, const PathOptions& options, const EndStates& ends) {
  Course course = course_of(legs, mobility);
  const Timetable timetable(course, mobility, ends);
  if (ends.ends_at_horizon) {
    course = course_of(legs.first(legs.size() - 1), mobility);
  }
  return {path_along(course, timetable, world, mobility, options, ends), timetable.overspeed()};
}

}  // namespace overland
