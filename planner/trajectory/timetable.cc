#include "planner/trajectory/timetable.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace overland {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr double kPivotCosine = 0.96;  // A corner over 16 degrees is no part of an arc.
// A segment that would turn further than this is a straight between two bends.
constexpr double kLongestChordRad = 0.3;

double square(double x) { return x * x; }
double reciprocal_or_zero(double limit) { return limit > 0 ? 1 / limit : 0; }

double bend_speed_mps(double curvature, const Mobility& mobility) {
  const bool limited = curvature != 0 && mobility.max_lateral_acceleration_mps2 > 0;
  return limited ? std::sqrt(mobility.max_lateral_acceleration_mps2 / std::abs(curvature)) : kUnlimited;
}

double cruise_speed_mps(const Course& course, std::size_t i, const Mobility& mobility) {
  const double length_m = course.length_m(i);
  const double time_s = course.stations[i].time_s;
  const double steady_mps = std::min(time_s > 0 ? length_m / time_s : mobility.top_speed_kmh * kMpsPerKmh,
                                     course.stations[i].reversing && mobility.max_reverse_speed_kmh > 0
                                         ? mobility.max_reverse_speed_kmh * kMpsPerKmh
                                         : kUnlimited);
  const double curvature =
      std::min(std::abs(course.stations[i].curvature), std::abs(course.stations[i + 1].curvature));
  return length_m * curvature > kLongestChordRad ? steady_mps
                                                 : std::min(steady_mps, bend_speed_mps(curvature, mobility));
}

// A gentle corner stands for a bend as long as its segments, and the turns fitted next to it may since have
// cut those short. Stations along a straight segment do not end it.
double curvature_as_drawn(const Course& course, std::size_t corner, double turning_radius_m,
                          bool is_under_way) {
  constexpr double kSlightCosine = 0.997;  // About four degrees.
  constexpr double kStraightCosine = 1 - 1e-9;
  if (course.turn_cosine(corner) > kSlightCosine) {
    return 0;
  }
  std::size_t first = corner - 1;
  while (first > 0 && course.turn_cosine(first) > kStraightCosine) {
    --first;
  }
  // The straight that the entity is on began somewhere behind it.
  if (first == 0 && is_under_way) {
    return 0;
  }
  std::size_t last = corner + 1;
  while (last < course.last() && course.turn_cosine(last) > kStraightCosine) {
    ++last;
  }
  const std::vector<double>& along_m = course.distance_m;
  const double segment_m = std::max(along_m[corner] - along_m[first], along_m[last] - along_m[corner]);
  const double circle_m =
      segment_m / std::sqrt(2 - 2 * course.turn_cosine(corner));  // With such segments for chords.
  return 1 / std::max(turning_radius_m, circle_m);
}

double passing_speed_mps(const Course& course, std::size_t i, const Mobility& mobility,
                         const EndStates& ends) {
  const Station& station = course.stations[i];
  const bool is_limited = mobility.max_lateral_acceleration_mps2 > 0;
  if (station.tight_turn || (is_limited && course.turn_cosine(i) < kPivotCosine)) {
    return 0;
  }
  const double drawn =
      is_limited ? curvature_as_drawn(course, i, mobility.turning_radius_m, ends.start_speed_mps > 0) : 0;
  return bend_speed_mps(std::max(std::abs(station.curvature), drawn), mobility);
}

// How long the entity stands at a station, to change gear or to turn on the spot.
double wait_s(const Course& course, std::size_t i, const Mobility& mobility, const EndStates& ends) {
  constexpr double kGearChangeS = 1.5;
  constexpr double kPivotRadPerS = 30 * kRadiansPerDegree;
  const Station& station = course.stations[i];
  const bool pivots =
      mobility.turning_radius_m == 0 && !mobility.pedestrian && mobility.max_lateral_acceleration_mps2 > 0;
  if (i == course.last() || !(station.tight_turn || pivots)) {
    return station.tight_turn ? std::max(mobility.tight_turn_time_s, kGearChangeS) : 0;
  }
  const bool has_heading = i > 0 || ends.start_heading_deg;
  const Geocentric before =
      i > 0 ? course.nose(i - 1)
            : Frame(to_geodetic(station.surface), ends.start_heading_deg.value_or(0)).y_axis();
  const double cosine = has_heading ? std::max(-1.0, dot(before, course.nose(i))) : 1;
  const double pivot_s = cosine < kPivotCosine ? std::acos(cosine) / kPivotRadPerS : 0;
  if (!station.tight_turn) {
    return pivot_s;
  }
  const bool changes_gear =
      i > 0 && station.reversing != course.stations[i - 1].reversing && cosine >= kPivotCosine;
  return changes_gear ? kGearChangeS : std::max(pivot_s, mobility.tight_turn_time_s);
}

}  // namespace

Timetable::Timetable(const Course& course, const Mobility& mobility, const EndStates& ends)
    : s_per_mps_gained_(reciprocal_or_zero(mobility.max_acceleration_mps2)),
      s_per_mps_shed_(reciprocal_or_zero(mobility.max_braking_mps2)),
      segments_(course.stations.size()) {
  limit_speeds(course, mobility, ends);
  limit_changes_of_speed();
  if (ends.start_speed_mps) {
    brake_from(course, mobility, ends);
  }
  set_peaks();
  for (std::size_t i = 0; i < course.last(); ++i) {
    SegmentTiming& segment = segments_[i];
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
    segment.wait_s = wait_s(course, i, mobility, ends);
    segment.peak_mps = cruise_speed_mps(course, i, mobility);
    segment.bend_mps = segment.wait_s > 0 || (i == 0 && changes_gear && ends.start_heading_deg)
                           ? 0
                           : passing_speed_mps(course, i, mobility, ends);
    segment.entry.speed_mps =
        std::min({segment.peak_mps, segment.bend_mps, s_per_mps_gained_ > 0 ? arriving_mps : kUnlimited});
    arriving_mps = segment.peak_mps;
  }
  SegmentTiming& end = segments_.back();
  end.wait_s = wait_s(course, course.last(), mobility, ends);
  end.bend_mps = course.stations.back().tight_turn ? 0 : ends.goal_speed_mps;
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

double Timetable::error_of_even_change_s(std::size_t segment) const {
  const SegmentTiming& s = segments_[segment];
  const double moving_s = segments_[segment + 1].entry.time_s - s.entry.time_s - s.wait_s;
  return std::abs(moving_s * (s.entry.speed_mps + s.exit_mps) / 2 - s.length_m) / s.peak_mps;
}

}  // namespace overland
