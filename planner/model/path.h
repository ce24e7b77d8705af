#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "overland/metric.h"
#include "terrain/geo/coordinates.h"

namespace overland {

inline bool is_span(Way way) { return way == Way::kBridge || way == Way::kTunnel; }
inline bool is_road(Way way) { return way == Way::kRoad || is_span(way); }
inline bool is_off_road(Way way) { return way == Way::kOffRoad || way == Way::kWater; }

// DIS Euler angles: about Z, Y, then X, against the geocentric axes.
struct Orientation {
  double psi_rad = 0;
  double theta_rad = 0;
  double phi_rad = 0;
};

struct PathPoint {
  Geocentric geocentric;
  Geodetic geodetic;
  double distance_m = 0;  // Horizontal, from the start.
  double time_s = 0;
  Way way = Way::kOffRoad;  // Of the segment that leaves this point; the last point repeats the one before.
  bool tight_turn = false;
  bool escaping = false;
  bool exposed = false;  // An observer sees the entity here.
  bool reversing =
      false;  // Of the segment that leaves this point. The heading is still where the nose points.
  double speed_mps = 0;
  double heading_deg = 0;  // Clockwise from true north.
  double pitch_deg = 0;    // Nose up is positive.
  double roll_deg = 0;     // Right side down is positive.
  Orientation orientation;
};

// From the start or a via point to the next via point or the goal.
struct PathLeg {
  std::uint32_t first_point = 0;
  std::uint32_t last_point = 0;
  double length_m = 0;
  double duration_s = 0;
  double cost = 0;
};

// A stretch along one road, or off road.
struct PathStep {
  std::uint32_t first_point = 0;
  std::uint32_t last_point = 0;
  Way way = Way::kOffRoad;
  std::string type;  // These three are empty off road.
  std::string name;
  std::vector<std::string> feature_ids;
  double length_m = 0;
  double duration_s = 0;
  double turn_deg = 0;  // Into it. Right is positive.
};

struct Path {
  std::vector<PathPoint> points;
  std::vector<PathLeg> legs;
  std::vector<PathStep> steps;
  double depart_at_s = 0;  // On the scenario's clock. A point's time counts from then.
  double length_m = 0;
  double duration_s = 0;
  double cost = 0;
  double ascent_m = 0;
  double descent_m = 0;
  double steepest_grade_percent = 0;
  double unmapped_m = 0;
  double exposed_m = 0;
  std::map<Way, double> length_by_way_m;
};

}  // namespace overland
