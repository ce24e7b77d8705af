#pragma once

#include <optional>

#include "planner/fields/field.h"

namespace overland {

// A place's way through a field, on the lattice.
struct FieldLeg {
  LegResult result;                   // Its cost is of the whole way.
  std::optional<std::uint32_t> goal;  // An index into the definition's goals, if the route reaches one.
};

struct FieldLimits {
  double max_cost = kUnlimited;
  double length_m = kUnlimited;  // See CostField::Query.
  // A bridge or tunnel that is level with the place may be taken too. For steering, which cannot know that an
  // entity has driven onto one, and would send it back.
  bool on_either_level = false;
};

bool is_within_plane(const CostField& field, const Place& place);

// Resolves the place as any plan does, in a context borrowed from the field, and reads its route from the
// field. Throws Interrupted or Failure.
FieldLeg look_up(CostField& field, QueryContext& context, const Place& place,
                 std::optional<double> heading_deg, const FieldLimits& limits, SearchBudget& budget);

// The same for the usual place, which is open and in reach, using only the field's own context. Empty
// for any other place.
std::optional<FieldLeg> look_up_plainly(CostField& field, const Place& place,
                                        std::optional<double> heading_deg, const FieldLimits& limits,
                                        SearchBudget& budget);

}  // namespace overland
