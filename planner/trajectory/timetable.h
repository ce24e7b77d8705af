#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "planner/model/mobility.h"
#include "planner/trajectory/course.h"
#include "planner/trajectory/timing.h"

namespace overland {

// A stop at a station: for a time, or until a time after the departure, whichever is longer.
struct Stand {
  std::size_t station = 0;
  double for_s = 0;
  double until_s = 0;
};

// The quickest way to drive a course within the metric's speeds and the entity's limits on acceleration. On
// each segment the entity speeds up, cruises, then brakes. An entity that starts too fast for that brakes as
// hard as it can until it is not.
class Timetable final : public Timing {
 public:
  Timetable(const Course& course, const Mobility& mobility, const EndStates& ends,
            std::span<const Stand> stands = {});

  double overspeed() const { return overspeed_; }  // See Trajectory.

  Moment at(std::size_t station, double offset_m) const override;
  double stands_s(std::size_t station) const override { return segments_[station].stand_s; }
  std::optional<std::array<double, 2>> uneven_at_m(std::size_t segment) const override;

 private:
  struct SegmentTiming {
    Moment entry;
    double wait_s = 0;  // To turn, and to stand.
    double stand_s = 0;
    double stand_until_s = 0;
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
  // The offsets at which cruising begins and ends.
  std::array<double, 2> cruise_m(std::size_t segment) const;
  Moment moving(std::size_t segment, double offset_m) const;

  // The reciprocals of the limits, so that zero is no limit.
  double s_per_mps_gained_;
  double s_per_mps_shed_;
  double overspeed_ = 0;
  std::vector<SegmentTiming> segments_;  // One for each station; the last has no length.
};

}  // namespace overland
