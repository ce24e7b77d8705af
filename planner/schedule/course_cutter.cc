#include "planner/schedule/course_cutter.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// A station this near the segment that it cuts leaves both parts as near the ground as promised.
constexpr double kOnChordM = 0.03;
// Otherwise the ground is read this often, and each part follows those readings this closely.
constexpr double kReadingM = 1.5;
constexpr double kSegmentErrorM = 0.3;

double chord_height_m(const Course& course, std::size_t i, double at_m) {
  return std::lerp(course.stations[i].height_m, course.stations[i + 1].height_m,
                   (at_m - course.distance_m[i]) / course.length_m(i));
}

}  // namespace

double cuttable_m(const Course& course, double at_m) {
  if (at_m <= 0 || at_m >= course.distance_m.back()) {
    return at_m;
  }
  const std::size_t i = course.segment_at(at_m);
  const double inside_m = std::min(at_m, course.distance_m[i + 1] - kLeastCutM);
  return inside_m < course.distance_m[i] + kLeastCutM ? course.distance_m[i] : inside_m;
}

Station CourseCutter::station_at(std::size_t segment, double at_m) const {
  Station station = course_.stations[segment];
  const Geodetic place = to_geodetic(course_.surface_at(at_m));
  const double chord_m = chord_height_m(course_, segment, at_m);
  station.surface = to_surface(place);
  station.height_m = is_span(station.way) ? chord_m : world_.height_m(place).value_or(chord_m);
  station.curvature = 0;
  station.tight_turn = station.control_point = false;
  return station;
}

const std::vector<CourseCutter::Height>& CourseCutter::ground_along(std::size_t segment) {
  const auto [entry, is_new] = ground_.try_emplace(segment);
  const int parts = 1 + static_cast<int>(course_.length_m(segment) / kReadingM);
  for (int part = 1; is_new && part < parts; ++part) {
    const double at_m = course_.distance_m[segment] + course_.length_m(segment) * part / parts;
    entry->second.push_back({at_m, station_at(segment, at_m).height_m});
  }
  return entry->second;
}

// Extends the cut course to a station, by way of the reading that is furthest off if any is too far.
void CourseCutter::reach(std::size_t segment, const Station& next, double at_m, bool has_left_chord,
                         Course& cut) {
  const double from_m = cut.distance_m.back();
  if (has_left_chord) {
    const std::vector<Height>& ground = ground_along(segment);
    double worst_m = kSegmentErrorM;
    const Height* worst = nullptr;
    for (auto reading = std::ranges::upper_bound(ground, from_m + kLeastCutM, {}, &Height::at_m);
         reading != ground.end() && reading->at_m < at_m - kLeastCutM; ++reading) {
      const double off_m =
          std::abs(reading->height_m - std::lerp(cut.stations.back().height_m, next.height_m,
                                                 (reading->at_m - from_m) / (at_m - from_m)));
      if (off_m > worst_m) {
        worst_m = off_m;
        worst = &*reading;
      }
    }
    if (worst != nullptr) {
      reach(segment, station_at(segment, worst->at_m), worst->at_m, true, cut);
      reach(segment, next, at_m, true, cut);
      return;
    }
  }
  const double share = (at_m - from_m) / course_.length_m(segment);
  cut.stations.back().cost = share * course_.stations[segment].cost;
  cut.stations.back().time_s = share * course_.stations[segment].time_s;
  cut.stations.push_back(next);
  cut.distance_m.push_back(at_m);
  cut.directions.push_back(course_.directions[segment]);
}

Course CourseCutter::cut(std::span<const double> at_m) {
  const double end_m = std::min(at_m.back(), course_.distance_m.back());
  Course cut;
  cut.stations.reserve(course_.stations.size() + at_m.size());
  cut.stations.push_back(course_.stations.front());
  cut.distance_m.push_back(0);
  auto next = at_m.begin();
  for (std::size_t i = 0; cut.distance_m.back() < end_m; ++i) {
    bool was_off_chord = false;
    for (; next != at_m.end() && *next < course_.distance_m[i + 1]; ++next) {
      if (*next > cut.distance_m.back()) {
        const Station station = station_at(i, *next);
        const bool is_off_chord = std::abs(station.height_m - chord_height_m(course_, i, *next)) > kOnChordM;
        reach(i, station, *next, was_off_chord || is_off_chord, cut);
        was_off_chord = is_off_chord;
      }
    }
    if (cut.distance_m.back() < end_m) {
      reach(i, course_.stations[i + 1], course_.distance_m[i + 1], was_off_chord, cut);
    }
  }
  for (const std::size_t end : course_.leg_ends) {
    const auto station = std::ranges::lower_bound(cut.distance_m, std::min(course_.distance_m[end], end_m));
    cut.leg_ends.push_back(station - cut.distance_m.begin());
  }
  return cut;
}

}  // namespace overland
