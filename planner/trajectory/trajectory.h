#pragma once

#include <span>
#include <vector>

#include "planner/model/mobility.h"
#include "planner/model/path.h"
#include "planner/model/request.h"
#include "terrain/world.h"

namespace overland {

constexpr int kMaxSpacedPoints = 1'000'000;

// A point of a finished route, with the straight segment that leaves it. The last has no segment.
struct Station {
  Geocentric surface;  // On the ellipsoid. At least two centimetres from the station before.
  double height_m = 0;
  double curvature = 0;       // One over the radius of the bend here, in metres; positive to the right.
  double side_slope = 0;      // Rise over run towards the right. Zero on a road.
  double slope_window_m = 0;  // The length over which slopes are judged here.
  bool tight_turn = false;
  bool reversing = false;
  bool is_horizon = false;     // See Waypoint.
  bool control_point = false;  // An end, a corner or a change of way.

  Way way = Way::kOffRoad;
  bool escaping = false;
  bool unmapped = false;
  const Feature* road = nullptr;  // Null off road.
  double grade = 0;               // As the metric saw it: smoothed on a road.
  double cost = 0;                // By the metric, turns included.
  double time_s = 0;              // By the metric: at a steady speed, without bends or tight turns.
};

// How an entity is moving at the two ends of a route. See PlanRequest.
struct EndStates {
  std::optional<double> start_heading_deg;
  std::optional<double> start_speed_mps;
  bool start_reversing = false;
  double goal_speed_mps = 0;
  bool ends_at_horizon = false;  // Then the last leg is timed, but not delivered.
  std::optional<double> goal_heading_deg;
};

struct Trajectory {
  Path path;
  // Braking from the start speed, it passes some bend at this many times the speed for that bend. Infinite if
  // it cannot stop where it must, and no more than 1 if it keeps every limit.
  double overspeed = 0;
};

struct Course;
class Timing;

// Joins legs. They are fitted one by one, so a joint can still be sharp, and is then marked a tight turn.
Course course_of(std::span<const std::vector<Station>> legs, const Mobility& mobility);

// A course as it is delivered. Throws as make_trajectory does.
Path path_along(const Course& course, const Timing& timing, const World& world, const Mobility& mobility,
                const PathOptions& options, const EndStates& ends);

// Times and orients a route. Each leg has at least one station, and begins where the one before ended.
// Throws Failure if the spacing asked for would make more than kMaxSpacedPoints.
Trajectory make_trajectory(std::span<const std::vector<Station>> legs, const World& world,
                           const Mobility& mobility, const PathOptions& options, const EndStates& ends);

}  // namespace overland
