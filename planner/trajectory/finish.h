#pragma once

#include <string>
#include <vector>

#include "planner/costmap/route_section.h"
#include "planner/smoothing/turns.h"
#include "planner/trajectory/endings.h"
#include "planner/trajectory/trajectory.h"

namespace overland {

// A place where a finished route breaks a limit.
struct Fault {
  Geocentric where;
  std::string why;  // To follow "the path".
  bool on_road = false;
  double window_m = 0;     // See slope_window_m.
  double from_stop_m = 0;  // How far it is from the nearer end of its section.

  // What the next plan should stay out of. It grows with the number of plans that have failed.
  KeepOut keep_out(int replans) const;
};

// Where a route may end short of its last point.
struct Ending {
  std::optional<GoalCircle> circle;
  std::optional<double> horizon_m;
};

struct Finished {
  std::vector<Station> stations;  // Empty if there are faults.
  std::vector<Fault> faults;
};

// Fits the turns of a smoothed route, clamps it to the ground, validates it, and prices it.
Finished finish(const RouteSection& section, const Headings& headings, const Ending& ending,
                QueryContext& context, const Control& control);

}  // namespace overland
