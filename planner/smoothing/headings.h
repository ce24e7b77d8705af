#pragma once

#include <optional>

#include "planner/costmap/route.h"

namespace overland {

// How a curve is to begin and end. Headings are where the nose points.
struct Headings {
  // Of unit length. Unset: any.
  std::optional<PlanePoint> start;
  std::optional<PlanePoint> goal;
  // Unset: whatever suits the curve. Otherwise the curve is to suit it, as far as it can.
  std::optional<double> start_speed_mps;
  bool is_rolling = false;  // Then a slight turn at the start is taken as any slight corner is.
  bool may_end_in_reverse = false;
  std::optional<bool> starts_reversing;  // Unset at rest.
  // The off-road route that led to the start. A turn through the fall line may lie half in each route.
  Route approach;
};

}  // namespace overland
