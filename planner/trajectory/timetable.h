#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "planner/model/mobility.h"
#include "planner/trajectory/course.h"

namespace overland {

// The quickest way to drive a course within the metric's speeds and the entity's limits on acceleration. On
// each segment the entity speeds up, cruises, then brakes. An entity that starts too fast for that brakes as
// hard as it can until it is not.
class Timetable {
 public:
  struct Moment {
    double time_s = 0;
    double speed_mps = 0;
  };

  Timetable(const Course& course, const Mobility& mobility, const EndStates& ends);

  double overspeed() const { return overspeed_; }  // See Trajectory.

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
    double bend_mps = 0;  // The most that its station allows.
    double exit_mps = 0;
  };

  void limit_speeds(const Course& course, const Mobility& mobility, const EndStates& ends);
  void limit_changes_of_speed();
  void brake_from(const Course& course, const Mobility& mobility, const EndStates& ends);
  void set_peaks();
  // Negative where a segment begins by slowing down.
  double s_per_mps_to_peak(const SegmentTiming& segment) const {
    return segment.peak_mps < segment.entry.speed_mps ? -s_per_mps_shed_ : s_per_mps_gained_;
  }
  Moment moving(std::size_t segment, double offset_m) const;

  // The reciprocals of the limits, so that zero is no limit.
  double s_per_mps_gained_;
  double s_per_mps_shed_;
  double overspeed_ = 0;
  std::vector<SegmentTiming> segments_;  // One for each station; the last has no length.
};

}  // namespace overland
