#pragma once

#include <cstddef>
#include <vector>

#include "planner/model/request.h"
#include "planner/trajectory/course.h"
#include "planner/trajectory/timing.h"
#include "terrain/world.h"

namespace overland {

// A place on a course that is delivered as a point.
struct Sample {
  std::size_t station = 0;
  double offset_m = 0;  // Past that station.
  Geocentric surface;
  double height_m = 0;
  bool tight_turn = false;
  bool ends_a_wait = false;  // Then the sample before is at the same place.
};

// In order, with the ends of every leg among them. Throws Failure past kMaxSpacedPoints.
std::vector<Sample> choose_samples(const Course& course, const Timing& timing, const World& world,
                                   const PathOptions& options);

}  // namespace overland
