#include "planner/trajectory/speed_limits.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace overland {
namespace {

constexpr double kNoSpeedLimit = std::numeric_limits<double>::infinity();
constexpr double kPivotCosine = 0.96;  // A corner over 16 degrees is no part of an arc.
// A segment that would turn further than this is a straight between two bends.
constexpr double kLongestChordRad = 0.3;

double bend_speed_mps(double curvature, const Mobility& mobility) {
  const bool limited = curvature != 0 && mobility.max_lateral_acceleration_mps2 > 0;
  return limited ? std::sqrt(mobility.max_lateral_acceleration_mps2 / std::abs(curvature)) : kNoSpeedLimit;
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

}  // namespace

double cruise_speed_mps(const Course& course, std::size_t i, const Mobility& mobility) {
  const double length_m = course.length_m(i);
  const double time_s = course.stations[i].time_s;
  const double steady_mps = std::min(time_s > 0 ? length_m / time_s : mobility.top_speed_kmh * kMpsPerKmh,
                                     course.stations[i].reversing && mobility.max_reverse_speed_kmh > 0
                                         ? mobility.max_reverse_speed_kmh * kMpsPerKmh
                                         : kNoSpeedLimit);
  const double curvature =
      std::min(std::abs(course.stations[i].curvature), std::abs(course.stations[i + 1].curvature));
  return length_m * curvature > kLongestChordRad ? steady_mps
                                                 : std::min(steady_mps, bend_speed_mps(curvature, mobility));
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

double turning_wait_s(const Course& course, std::size_t i, const Mobility& mobility, const EndStates& ends) {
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

}  // namespace overland
