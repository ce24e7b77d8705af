#pragma once

#include <optional>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/smoothing/curves.h"

// A vehicle that replans is usually part way along a curve that an earlier plan fitted. A curve that was
// fitted from where it now is would be another, and a tighter one. So its route is lengthened backwards along
// the road, fitted as it was before, and then cut at the vehicle.
namespace overland {

// A route that starts on a road, as it would be had it started some way back: once for each way of coming
// there, straightest first. Empty if it starts off road.
std::vector<Route> routes_from_behind(const Route& route, QueryContext& context);

// Where a vehicle is, and where its nose points.
struct Underway {
  Waypoint start;
  PlanePoint nose;
  std::optional<bool> reversing;  // Unset at rest.
};

// The rest of a fitted curve from the vehicle on. Empty unless the vehicle is on it or just beside it.
std::optional<Route> carry_on(const Route& curve, const Underway& vehicle, QueryContext& context);

}  // namespace overland
