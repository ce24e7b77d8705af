#pragma once

#include <cstddef>
#include <vector>

#include "planner/trajectory/course.h"
#include "planner/units/unit.h"

namespace overland {

// The speeds and spacings that a unit keeps. All its members speed up and brake as its weakest does, so none
// is ever surprised by the one ahead.
struct Pace {
  // `weakest` is the mobility that the route was planned for.
  Pace(const Unit& unit, const Mobility& weakest, const Course& route);

  // From a member's middle to that of the one ahead, at a gap. Never less than the longer of the two.
  double spacing_m(std::size_t member, double at_gap_m) const;
  // From the leader's middle to the last member's.
  double depth_m(double at_gap_m) const;
  double column_length_m() const { return depth_m(gap_m) + (lengths_m.front() + lengths_m.back()) / 2; }

  // A gap is the closed gap, and as much again as is covered in this time. It is the whole gap at the rate.
  double lag_s(double at_closed_gap_m) const { return (gap_m - at_closed_gap_m) / rate_mps; }

  double rate_mps = 0;
  double catch_up_mps = 0;
  double acceleration_mps2 = 0;
  double braking_mps2 = 0;
  double gap_m = 0;
  double closed_gap_m = 0;  // At a halt.
  std::vector<double> lengths_m;
};

// A unit's gap, as given or by default.
double gap_of(const Unit& unit, const Mobility& weakest);

// The least gap at which a formation's members can draw level with one another and pass. Zero for a column.
double least_gap_m(const Unit& unit, const Mobility& weakest);

// How near one entity's middle may come to another's: its length, and a little for errors of playback.
inline double keep_apart_m(double length_m) { return 1.1 * length_m + 0.3; }

}  // namespace overland
