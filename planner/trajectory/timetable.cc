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
  const double steady_mps = time_s > 0 ? length_m / time_s : mobility.top_speed_kmh * kMpsPerKmh;
  const double curvature =
      std::min(std::abs(course.stations[i].curvature), std::abs(course.stations[i + 1].curvature));
  return length_m * curvature > kLongestChordRad ? steady_mps
                                                 : std::min(steady_mps, bend_speed_mps(curvature, mobility));
}

// A gentle corner stands for a bend as long as its segments, and the turns fitted next to it may since have
// cut those short. Stations along a straight segment do not end it.
double curvature_as_drawn(const Course& course, std::size_t corner, double turning_radius_m) {
  constexpr double kSlightCosine = 0.997;  // About four degrees.
  constexpr double kStraightCosine = 1 - 1e-9;
  if (course.turn_cosine(corner) > kSlightCosine) {
    return 0;
  }
  std::size_t first = corner - 1;
  while (first > 0 && course.turn_cosine(first) > kStraightCosine) {
    --first;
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

double passing_speed_mps(const Course& course, std::size_t i, const Mobility& mobility) {
  const Station& station = course.stations[i];
  const bool is_limited = mobility.max_lateral_acceleration_mps2 > 0;
  if (station.tight_turn || (is_limited && course.turn_cosine(i) < kPivotCosine)) {
    return 0;
  }
  const double drawn = is_limited ? curvature_as_drawn(course, i, mobility.turning_radius_m) : 0;
  return bend_speed_mps(std::max(std::abs(station.curvature), drawn), mobility);
}

}  // namespace

Timetable::Timetable(const Course& course, const Mobility& mobility, bool starts_moving)
    : s_per_mps_gained_(reciprocal_or_zero(mobility.max_acceleration_mps2)),
      s_per_mps_shed_(reciprocal_or_zero(mobility.max_braking_mps2)),
      segments_(course.stations.size()) {
  limit_speeds(course, mobility, starts_moving);
  limit_changes_of_speed();
  for (std::size_t i = 0; i < course.last(); ++i) {
    SegmentTiming& segment = segments_[i];
    segment.wait_s = course.stations[i].tight_turn ? mobility.tight_turn_time_s : 0;
    segments_[i + 1].entry.time_s =
        segment.entry.time_s + segment.wait_s + moving(i, segment.length_m).time_s;
  }
  if (course.stations.back().tight_turn) {
    segments_.back().entry.time_s += mobility.tight_turn_time_s;
  }
}

void Timetable::limit_speeds(const Course& course, const Mobility& mobility, bool starts_moving) {
  double arriving_mps = starts_moving ? kUnlimited : 0;
  for (std::size_t i = 0; i < course.last(); ++i) {
    SegmentTiming& segment = segments_[i];
    segment.length_m = course.length_m(i);
    segment.peak_mps = cruise_speed_mps(course, i, mobility);
    segment.entry.speed_mps = std::min({segment.peak_mps, passing_speed_mps(course, i, mobility),
                                        s_per_mps_gained_ > 0 ? arriving_mps : kUnlimited});
    arriving_mps = segment.peak_mps;
  }
  segments_.back().entry.speed_mps = s_per_mps_shed_ > 0 || course.last() == 0 ? 0 : arriving_mps;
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
    segment.exit_mps = std::min(segments_[i + 1].entry.speed_mps, segment.peak_mps);
    limit(segment.entry.speed_mps, segment.exit_mps, segment.length_m, s_per_mps_shed_);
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
  return {s_per_mps_gained_ * (square(s.peak_mps) - square(s.entry.speed_mps)) / 2,
          s.length_m - s_per_mps_shed_ * (square(s.peak_mps) - square(s.exit_mps)) / 2};
}

Timetable::Moment Timetable::moving(std::size_t segment, double offset_m) const {
  const SegmentTiming& s = segments_[segment];
  const auto [cruise_from_m, cruise_to_m] = cruise_m(segment);
  if (offset_m < cruise_from_m && s_per_mps_gained_ > 0) {
    const double speed_mps = std::sqrt(square(s.entry.speed_mps) + 2 * offset_m / s_per_mps_gained_);
    return {(speed_mps - s.entry.speed_mps) * s_per_mps_gained_, speed_mps};
  }
  const double unbraked_s = (s.peak_mps - s.entry.speed_mps) * s_per_mps_gained_ +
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
