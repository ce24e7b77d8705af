#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "planner/model/mobility.h"
#include "planner/trajectory/course.h"

namespace overland {

// The quickest way to drive a course within the metric's speeds and the entity's limits on acceleration. On
// each segment the entity speeds up, cruises, then brakes. It ends at rest if it needs any distance to stop.
class Timetable {
 public:
  struct Moment {
    double time_s = 0;
    double speed_mps = 0;
  };

  Timetable(const Course& course, const Mobility& mobility, bool starts_moving);

  // On arriving `offset_m` past a station. The wait at a tight turn follows its station.
  Moment at(std::size_t station, double offset_m) const;

  // The offsets at which cruising begins and ends.
  std::array<double, 2> cruise_m(std::size_t segment) const;

  // By how much a client would be early or late if it changed speed evenly from one station to the next.
  double error_of_even_change_s(std::size_t segment) const;

 private:
  struct SegmentTiming {
    Moment entry;
    double wait_s = 0;
    double length_m = 0;
    double peak_mps = 0;
    double exit_mps = 0;
  };

  void limit_speeds(const Course& course, const Mobility& mobility, bool starts_moving);
  void limit_changes_of_speed();
  Moment moving(std::size_t segment, double offset_m) const;

  // The reciprocals of the limits, so that zero is no limit.
  double s_per_mps_gained_;
  double s_per_mps_shed_;
  std::vector<SegmentTiming> segments_;  // One for each station; the last has no length.
};

}  // namespace overland
