#pragma once

#include <optional>
#include <span>

#include "planner/check.h"

namespace overland {

// When a path that is being checked is followed, in seconds on the scenario's clock.
struct CheckTimes {
  std::span<const double> at_points_s;  // One for each point, and never falling.
  std::optional<double> now_s;          // Unset: the entity is on time.
};

// As check_path, and also holds the rest of the path against the overlay's windows, as late or as early as
// the entity is. Throws Interrupted.
Expected<PathCheck> check_path_on_timetable(const World& world, const MetricRegistry& metrics,
                                            const CheckRequest& request, const CheckTimes& times,
                                            const Control& control = {});

}  // namespace overland
