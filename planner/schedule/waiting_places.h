#pragma once

#include "planner/trajectory/course.h"
#include "terrain/world.h"

namespace overland {

// Where along a course an entity may stand: not on a bridge or a ferry, in a tunnel, a ford or a junction,
// on a railway, or part way through backing up. Distances can be cut (see cuttable_m).
class WaitingPlaces {
 public:
  // The course and the world must outlive this.
  WaitingPlaces(const Course& course, const World& world, double entity_length_m)
      : course_(course), world_(world), reach_m_(entity_length_m / 2 + 1) {}

  bool allows(double at_m) const;

  // The nearest such place at or before a distance, or else zero. Past `within_m` it is the distance itself.
  double before(double at_m, double within_m) const;

  // The nearest at or after a distance, or else the end of the course.
  double after(double at_m) const;

 private:
  bool is_at_a_crossing(Geocentric place, const Station& station) const;

  const Course& course_;
  const World& world_;
  double reach_m_;
};

}  // namespace overland
