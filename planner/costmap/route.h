#pragma once

#include <vector>

#include "planner/costmap/segment_pricer.h"

namespace overland {

// A corner of a route in the plane, with the segment that leaves it. The last has no segment.
struct Waypoint {
  PlanePoint at;
  float height_m = 0;     // Exact along roads. Off road, clamping takes it from the ground.
  bool on_ground = true;  // False inside a bridge or tunnel.
  bool tight_turn = false;
  bool reversing = false;   // Along the segment.
  bool is_horizon = false;  // What follows only decides the speed here, and is not delivered.
  bool control_point = true;
  float curvature = 0;    // Positive to the left.
  float penalty = 0;      // Paid here, in the metric's unit, for a turn or for leaving or joining a road.
  PlanePoint off_centre;  // On a road: from its centre line to here.
  double along_m = 0;  // While turns are fitted: from the start of the smoothed route to its nearest point.

  std::uint32_t cut_from = 0;  // Once clamped: which segment of the route this one was cut from.

  float grade = 0;                // Of the road.
  const Feature* road = nullptr;  // Null off road.
};

using Route = std::vector<Waypoint>;

inline bool is_span(const Feature* road) { return road != nullptr && road->level != Level::kGround; }

inline RouteSegment segment_between(const Waypoint& from, const Waypoint& to) {
  if (from.road == nullptr) {
    return {from.at, to.at};
  }
  return {from.at, to.at, from.road, to.height_m - from.height_m, from.grade, 1, from.height_m};
}

// Continues a route with another that starts where it ends.
inline void append(Route& route, const Route& rest) {
  if (route.empty() || rest.empty()) {
    route.insert(route.end(), rest.begin(), rest.end());
    return;
  }
  const float penalty = route.back().penalty;
  route.back() = rest.front();
  route.back().penalty += penalty;
  route.insert(route.end(), rest.begin() + 1, rest.end());
}

// Cuts a route off where it first enters a circle, unless that is inside a bridge or tunnel.
void stop_within(Route& route, PlanePoint centre, double radius_m);

}  // namespace overland
