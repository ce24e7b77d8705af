#pragma once

#include <optional>

#include "planner/endpoints/departure.h"
#include "planner/fields/field.h"

namespace overland {

// A place's way through a field, on the lattice.
struct Journey {
  Departure departure;             // Its route is not yet smoothed, and its cost is of the whole way.
  const Source* source = nullptr;  // Set if the route gets there.
};

struct JourneyLimits {
  double max_cost = kUnlimited;
  double length_m = kUnlimited;  // See CostField::Query.
  // A bridge or tunnel that is level with the place may be taken too. For steering, which cannot know that an
  // entity has driven onto one, and would send it back.
  bool on_either_level = false;
};

bool is_within_plane(const CostField& field, const Place& place);

// Locates the place as a plan would, on a ground borrowed from the field, and descends from there.
// Throws Interrupted or Failure.
Journey travel(CostField& field, QueryContext& context, const Place& place, const JourneyLimits& limits,
               SearchBudget& budget);

// The same for the usual place, which is open and in reach, with no ground but the field's. Empty for any
// other.
std::optional<Journey> travel_plainly(CostField& field, const Place& place, const JourneyLimits& limits,
                                      SearchBudget& budget);

}  // namespace overland
