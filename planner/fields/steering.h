#pragma once

#include <optional>

#include "planner/fields/follow.h"

namespace overland {

// Which way to go now. Only the outcome is set unless that is kFound.
struct Steering {
  Outcome outcome = Outcome::kFound;
  double remaining_cost = 0;
  double heading_deg = 0;
  double distance_m = 0;  // How far the heading holds. Zero at the goal.
  bool escaping = false;
};

struct FieldCost {
  Outcome outcome = Outcome::kFound;
  double cost = 0;
};

// These are thread-safe, and give the same answer for the same world, definition and request. They
// throw Interrupted or Failure.

// Reads the request's start and max_cost alone. The field must be a backward one.
Steering steer(CostField& field, const FieldRequest& request, const Control& control = {});

// The cost between a place and the field's goals, in the field's direction of travel. It equals the remaining
// cost that steer() gives.
FieldCost cost_in_field(CostField& field, const Place& place, std::optional<double> max_cost,
                        const Control& control = {});

}  // namespace overland
