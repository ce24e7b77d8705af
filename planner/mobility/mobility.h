#pragma once

#include <string>
#include <vector>

namespace overland {

// What an entity can do: a profile, after a request's overrides.
struct Mobility {
  double max_grade_up_percent = 1000;  // Slope limits hold off road. 1000 is no limit.
  double max_grade_down_percent = 1000;
  double max_side_slope_percent = 1000;
  double turning_radius_m = 0;       // 0 pivots.
  double clearance_m = 0;            // Kept from obstacles off road.
  double cross_country_penalty = 0;  // 0.1 adds 10% to the cost of travel off preferred types.
  double tight_turn_time_s = 0;      // What a multi-point turn takes.
  std::vector<std::string> preferred_types;
  std::vector<std::string> impassable_types;
};

}  // namespace overland
