#pragma once

#include <numbers>
#include <span>

#include "planner/costmap/route.h"

namespace overland {

// Arcs are drawn as chords that each turn by this much at most.
constexpr double kArcStep = 10 * kRadiansPerDegree;

// Follows a route corner by corner, and says where it has turned more than its length allows.
class TurnMeter {
 public:
  explicit TurnMeter(double radius_m) : radius_m_(radius_m) {}

  // Takes a segment and the turn at its end. Returns whether the radius is kept up to there.
  bool add(double segment_m, double turn) {
    left_ = std::max(0.0, left_ - segment_m / radius_m_) + turn;
    right_ = std::max(0.0, right_ - segment_m / radius_m_) - turn;
    return std::max(left_, right_) <= kMostExcess;
  }

  // Likewise for each inner corner of a route. A tight turn starts afresh.
  bool add(std::span<const Waypoint> route);

  void reset() { left_ = right_ = 0; }

 private:
  // A chord turns all at once by what its arc turns gradually, so some excess is allowed.
  static constexpr double kMostExcess = 14 * kRadiansPerDegree;

  double radius_m_;
  double left_ = 0;
  double right_ = 0;
};

// Radians that a curve turns by, to the left and right together.
double turning_of(std::span<const Waypoint> curve);

// Radians between the headings furthest to the left and to the right that a curve swings through.
double sweep_of(std::span<const Waypoint> curve);

}  // namespace overland
