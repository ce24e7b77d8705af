#include "planner/trajectory/course.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// For the off-road segments from station `first` to station `last`.
double steepest_off_road(const Course& course, std::size_t first, std::size_t last) {
  double steepest = 0;
  std::size_t ahead = first;
  for (std::size_t i = first; i < last; ++i) {
    const double window_m =
        std::min(std::max(course.stations[i].slope_window_m, course.length_m(i)), course.distance_m.back());
    const double end_m = std::min(course.distance_m[i] + window_m, course.distance_m[last]);
    while (ahead > i && course.distance_m[ahead] > end_m) {
      --ahead;
    }
    while (ahead + 1 < last && course.distance_m[ahead + 1] < end_m) {
      ++ahead;
    }
    const double share = (end_m - course.distance_m[ahead]) / course.length_m(ahead);
    const double end_height_m =
        std::lerp(course.stations[ahead].height_m, course.stations[ahead + 1].height_m, share);
    steepest = std::max(steepest, std::abs(end_height_m - course.stations[i].height_m) / window_m);
  }
  return steepest;
}

}  // namespace

Course::Course(std::span<const std::vector<Station>> legs) {
  for (const std::vector<Station>& leg : legs) {
    if (stations.empty()) {
      stations = leg;
    } else {
      const Station arrival = stations.back();
      Station& joint = stations.back() = leg.front();
      joint.tight_turn = joint.tight_turn || arrival.tight_turn;
      joint.curvature =
          std::abs(arrival.curvature) > std::abs(joint.curvature) ? arrival.curvature : joint.curvature;
      stations.insert(stations.end(), leg.begin() + 1, leg.end());
    }
    leg_ends.push_back(last());
  }
  distance_m.resize(stations.size());
  directions.resize(last());
  for (std::size_t i = 0; i < last(); ++i) {
    const double length = distance(stations[i].surface, stations[i + 1].surface);
    distance_m[i + 1] = distance_m[i] + length;
    stations[i].tight_turn =
        stations[i].tight_turn || (i > 0 && stations[i].reversing != stations[i - 1].reversing);
    directions[i] = (1 / length) * (stations[i + 1].surface - stations[i].surface);
  }
}

std::size_t Course::segment_at(double at_m) const {
  return last() == 0
             ? 0
             : std::upper_bound(distance_m.begin() + 1, distance_m.end() - 1, at_m) - distance_m.begin() - 1;
}

Geocentric Course::surface_at(double at_m) const {
  const std::size_t i = segment_at(at_m);
  return last() == 0 ? stations[0].surface : stations[i].surface + (at_m - distance_m[i]) * directions[i];
}

double Course::turn_cosine(std::size_t station) const {
  return station == 0 || station == last() ? 1 : dot(directions[station - 1], directions[station]);
}

double Course::steepest_grade() const {
  double steepest = 0;
  std::size_t run_start = 0;
  for (std::size_t i = 0; i < last(); ++i) {
    if (is_road(stations[i].way)) {
      steepest = std::max({steepest, steepest_off_road(*this, run_start, i), std::abs(stations[i].grade)});
      run_start = i + 1;
    }
  }
  return std::max(steepest, steepest_off_road(*this, run_start, last()));
}

}  // namespace overland
