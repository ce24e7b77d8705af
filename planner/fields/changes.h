#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/fields/definition.h"
#include "planner/fields/repair.h"
#include "planner/search/saved_labels.h"

namespace overland {

// How much two fields of one world differ: roughly, in zones, observers, ids and roads. Zero if they are the
// same. Empty unless they differ only in their overlays and in what they make of particular features, such as
// water, so that one can be repaired into the other.
std::optional<std::size_t> count_changes(const FieldDefinition& a, const FieldDefinition& b);

// Among the tiles that have labels, finds at least those where an arc differs between the two movers.
// `context` is that of `after`.
std::vector<Change> find_changes(const Mover& before, const Mover& after, QueryContext& context,
                                 const SavedLabels& labels);

}  // namespace overland
