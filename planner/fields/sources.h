#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner/endpoints/resolver.h"
#include "planner/fields/definition.h"

namespace overland {

// Every goal of every field is tested for an enclosure of this many nodes, which takes next to no time. The
// full test waits until it is needed: see CostField::with_goals_reconnected.
constexpr std::uint64_t kTinyComponent = 300;

// An endpoint that a field grows from.
struct Source {
  std::uint32_t goal = 0;  // An index into the definition's goals.
  Endpoint end;
  Route way_in;     // From `end` on to the goal, if the goal is enclosed. Else empty.
  double cost = 0;  // Of `way_in`, plus the goal's initial cost.
};

// The options that a field's endpoints are found by.
SearchOptions search_options_of(const FieldDefinition& definition);

// Appends the sources of one goal: where it lies, and also where it is led out to if it is enclosed. If it
// has none, returns the reason.
std::optional<LegResult> add_sources(const FieldDefinition& definition, std::uint32_t goal,
                                     std::uint64_t largest_component, QueryContext& context,
                                     const Control& control, std::vector<Source>& sources);

}  // namespace overland
