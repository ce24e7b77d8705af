#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "planner/trajectory/trajectory.h"

namespace overland {

// A route's legs joined end to end, and measured.
struct Course {
  Course() = default;
  explicit Course(std::span<const std::vector<Station>> legs);

  std::size_t last() const { return stations.size() - 1; }
  double length_m(std::size_t segment) const { return distance_m[segment + 1] - distance_m[segment]; }
  // The segment that holds a distance: the one that leaves a station, and at either end the nearest.
  std::size_t segment_at(double at_m) const;
  // On the chord between two stations, and so a little under the ellipsoid.
  Geocentric surface_at(double at_m) const;
  // Where the nose points along a segment.
  Geocentric nose(std::size_t segment) const {
    return (stations[segment].reversing ? -1.0 : 1.0) * directions[segment];
  }

  // The cosine of the change of heading at a station. 1 at either end.
  double turn_cosine(std::size_t station) const;

  // Measured off road over each station's `slope_window_m`, and on roads as smoothed. Never negative.
  double steepest_grade() const;

  std::vector<Station> stations;
  std::vector<double> distance_m;      // Of each station from the start.
  std::vector<Geocentric> directions;  // A unit vector for each segment.
  std::vector<std::size_t> leg_ends;   // The last station of each leg.
};

}  // namespace overland
