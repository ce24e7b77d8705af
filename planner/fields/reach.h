#pragma once

#include <span>
#include <vector>

#include "base/control.h"
#include "planner/model/overlay.h"

namespace overland {

class CostField;

struct Reach {
  std::vector<ZonePolygon> polygons;  // Rings are closed. Outer ones run anticlockwise, holes clockwise.
  double area_m2 = 0;
};

// For each limit, the ground whose cost is within it: its time, if the field's mover goes by time.
// The field's goals have been located. Throws Interrupted or Failure.
std::vector<Reach> find_reach(CostField& field, std::span<const double> limits, const Control& control = {});

}  // namespace overland
