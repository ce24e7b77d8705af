#include "planner/trajectory/timetable.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "planner/trajectory/speed_limits.h"

namespace overland {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

double square(double x) { return x * x; }
double reciprocal_or_zero(double limit) { return limit > 0 ? 1 / limit : 0; }

}  // namespace

Timetable::Timetable(const Course& course, const Mobility& mobility, const EndStates& ends,
                     std::span<const Stand> stands)
    : s_per_mps_gained_(reciprocal_or_zero(mobility.max_acceleration_mps2)),
      s_per_mps_shed_(reciprocal_or_zero(mobility.max_braking_mps2)),
      segments_(course.stations.size()) {
  for (const Stand& stand : stands) {
    segments_[stand.station].stand_s += stand.for_s;
    segments_[stand.station].stand_until_s = std::max(segments_[stand.station].stand_until_s, stand.until_s);
  }
  limit_speeds(course, mobility, ends);
  limit_changes_of_speed();
  if (ends.start_speed_mps) {
    brake_from(course, mobility, ends);
  }
  set_peaks();
  for (std::size_t i = 0; i < course.last(); ++i) {
    SegmentTiming& segment = segments_[i];
    segment.stand_s = std::max(segment.stand_s, segment.stand_until_s - segment.entry.time_s);
    segment.wait_s += segment.stand_s;
    segments_[i + 1].entry.time_s =
        segment.entry.time_s + segment.wait_s + moving(i, segment.length_m).time_s;
  }
  segments_.back().entry.time_s += segments_.back().wait_s;
}

void Timetable::limit_speeds(const Course& course, const Mobility& mobility, const EndStates& ends) {
  const bool changes_gear = course.stations.front().reversing != ends.start_reversing;
  double arriving_mps =
      ends.start_speed_mps.value_or(ends.start_heading_deg && !changes_gear ? kUnlimited : 0);
  for (std::size_t i = 0; i < course.last(); ++i) {
    SegmentTiming& segment = segments_[i];
    segment.length_m = course.length_m(i);
    segment.wait_s = turning_wait_s(course, i, mobility, ends);
    segment.peak_mps = cruise_speed_mps(course, i, mobility);
    segment.bend_mps = segment.wait_s > 0 || segment.stand_s > 0 || segment.stand_until_s > 0 ||
                               (i == 0 && changes_gear && ends.start_heading_deg)
                           ? 0
                           : passing_speed_mps(course, i, mobility, ends);
    segment.entry.speed_mps =
        std::min({segment.peak_mps, segment.bend_mps, s_per_mps_gained_ > 0 ? arriving_mps : kUnlimited});
    arriving_mps = segment.peak_mps;
  }
  SegmentTiming& end = segments_.back();
  end.wait_s = turning_wait_s(course, course.last(), mobility, ends);
  end.bend_mps = course.stations.back().tight_turn || end.stand_s > 0 ? 0 : ends.goal_speed_mps;
  const bool stops_at_once = s_per_mps_shed_ == 0 && ends.goal_speed_mps == 0;
  end.entry.speed_mps =
      course.last() == 0 ? 0 : std::min(arriving_mps, stops_at_once ? kUnlimited : end.bend_mps);
}

// Raises each speed to what the hardest braking from the start speed leaves.
void Timetable::brake_from(const Course& course, const Mobility& mobility, const EndStates& ends) {
  // A state that was read from an earlier path is a little out, and so is a path that is fitted afresh. So
  // the entity may brake this much harder to make a stop; failing that, it may roll up to its goal at a walk.
  constexpr double kMostHarder = 1.04;
  constexpr double kRollMps = 2;
  constexpr double kSlackMps = 0.2;
  const double start_mps = ends.start_speed_mps.value_or(0);
  const auto stop = std::ranges::find(segments_, 0, &SegmentTiming::bend_mps);
  if (stop != segments_.end() && start_mps > kSlackMps) {
    const double needed = 2 * course.distance_m[stop - segments_.begin()] / square(start_mps);
    s_per_mps_shed_ =
        needed < s_per_mps_shed_ && needed * kMostHarder >= s_per_mps_shed_ ? needed : s_per_mps_shed_;
  }
  segments_.front().entry.speed_mps = start_mps;
  for (std::size_t i = 0; i <= course.last() && mobility.max_braking_mps2 > 0; ++i) {
    const double squared_mps = square(start_mps) - 2 * course.distance_m[i] / s_per_mps_shed_;
    if (squared_mps < square(kSlackMps)) {
      break;
    }
    SegmentTiming& segment = segments_[i];
    segment.entry.speed_mps = std::max(segment.entry.speed_mps, std::sqrt(squared_mps));
    const bool is_goal = i == course.last() && segment.wait_s == 0;
    const double allowed_mps = segment.bend_mps + (is_goal ? kRollMps : 0);
    if (std::sqrt(squared_mps) > allowed_mps) {
      overspeed_ = std::max(overspeed_,
                            is_goal || allowed_mps == 0 ? kUnlimited : std::sqrt(squared_mps) / allowed_mps);
    }
  }
}

void Timetable::limit_changes_of_speed() {
  const auto limit = [](double& speed_mps, double other_mps, double length_m, double s_per_mps) {
    if (s_per_mps * (square(speed_mps) - square(other_mps)) > 2 * length_m) {
      speed_mps = std::sqrt(square(other_mps) + 2 * length_m / s_per_mps);
    }
  };
  for (std::size_t i = 1; i < segments_.size(); ++i) {
    const SegmentTiming& before = segments_[i - 1];
    limit(segments_[i].entry.speed_mps, before.entry.speed_mps, before.length_m, s_per_mps_gained_);
  }
  for (std::size_t i = segments_.size() - 1; i-- > 0;) {
    SegmentTiming& segment = segments_[i];
    limit(segment.entry.speed_mps, std::min(segments_[i + 1].entry.speed_mps, segment.peak_mps),
          segment.length_m, s_per_mps_shed_);
  }
}

void Timetable::set_peaks() {
  for (std::size_t i = 0; i + 1 < segments_.size(); ++i) {
    SegmentTiming& segment = segments_[i];
    const double least_exit_mps = s_per_mps_shed_ > 0
                                      ? std::sqrt(std::max(0.0, square(segment.entry.speed_mps) -
                                                                    2 * segment.length_m / s_per_mps_shed_))
                                      : 0;
    segment.peak_mps = std::max(segment.peak_mps, least_exit_mps);
    segment.exit_mps = std::min(segments_[i + 1].entry.speed_mps, segment.peak_mps);
    // A segment too short to reach its cruising speed peaks where speeding up meets braking.
    const double room = 2 * segment.length_m + s_per_mps_gained_ * square(segment.entry.speed_mps) +
                        s_per_mps_shed_ * square(segment.exit_mps);
    if ((s_per_mps_gained_ + s_per_mps_shed_) * square(segment.peak_mps) > room) {
      segment.peak_mps = std::sqrt(room / (s_per_mps_gained_ + s_per_mps_shed_));
    }
  }
}

std::array<double, 2> Timetable::cruise_m(std::size_t segment) const {
  const SegmentTiming& s = segments_[segment];
  return {s_per_mps_to_peak(s) * (square(s.peak_mps) - square(s.entry.speed_mps)) / 2,
          s.length_m - s_per_mps_shed_ * (square(s.peak_mps) - square(s.exit_mps)) / 2};
}

Timetable::Moment Timetable::moving(std::size_t segment, double offset_m) const {
  const SegmentTiming& s = segments_[segment];
  const auto [cruise_from_m, cruise_to_m] = cruise_m(segment);
  const double s_per_mps = s_per_mps_to_peak(s);
  if (offset_m < cruise_from_m && s_per_mps != 0) {
    const double speed_mps = std::sqrt(std::max(0.0, square(s.entry.speed_mps) + 2 * offset_m / s_per_mps));
    return {(speed_mps - s.entry.speed_mps) * s_per_mps, speed_mps};
  }
  const double unbraked_s = (s.peak_mps - s.entry.speed_mps) * s_per_mps +
                            (std::min(offset_m, cruise_to_m) - cruise_from_m) / s.peak_mps;
  if (offset_m <= cruise_to_m || s_per_mps_shed_ == 0) {
    return {unbraked_s, s.peak_mps};
  }
  const double speed_mps = std::sqrt(square(s.exit_mps) + 2 * (s.length_m - offset_m) / s_per_mps_shed_);
  return {unbraked_s + (s.peak_mps - speed_mps) * s_per_mps_shed_, speed_mps};
}

Timetable::Moment Timetable::at(std::size_t station, double offset_m) const {
  const SegmentTiming& s = segments_[station];
  if (offset_m == 0) {
    return s.entry;
  }
  const Moment moment = moving(station, offset_m);
  return {s.entry.time_s + s.wait_s + moment.time_s, moment.speed_mps};
}

std::optional<std::array<double, 2>> Timetable::uneven_at_m(std::size_t segment) const {
  constexpr double kPlaybackToleranceS = 0.25;
  const SegmentTiming& s = segments_[segment];
  const double moving_s = segments_[segment + 1].entry.time_s - s.entry.time_s - s.wait_s;
  const double error_s = std::abs(moving_s * (s.entry.speed_mps + s.exit_mps) / 2 - s.length_m) / s.peak_mps;
  return error_s > kPlaybackToleranceS ? std::optional(cruise_m(segment)) : std::nullopt;
}

}  // namespace overland
