#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner/endpoints/leg_search.h"
#include "planner/fields/definition.h"

namespace overland {

// An enclosure of more nodes than this is taken as real. Far less than one plan allows, since every goal and
// every start that is cut off is tried.
constexpr std::uint64_t kLargestFieldComponent = 300;

// An end that a field grows from.
struct Source {
  std::uint32_t goal = 0;  // Into the definition's.
  Endpoint end;
  Route way_in;     // From `end` on to the goal, where that lies in a pocket. Else empty.
  double cost = 0;  // Of that, with the goal's initial cost.
};

// The options that a field's ends are found by.
SearchOptions search_options_of(const FieldDefinition& definition);

// Appends the sources of one goal: where it lies, and also where it is led out to if it is walled in.
// Returns why, if it has none.
std::optional<LegResult> add_sources(const FieldWorld& world, const FieldDefinition& definition,
                                     std::uint32_t goal, QueryContext& context, const Control& control,
                                     std::vector<Source>& sources);

}  // namespace overland
