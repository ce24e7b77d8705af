#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/gis/vector_file.h"
#include "terrain/import/draft/draft.h"

namespace overland {

// All but the type index, the id and the shape. A ferry's speed follows from `length_m`.
Feature feature_of(std::string_view type, const Tags& tags, double length_m);

// The keys of the quantities that have a number in them, and yet cannot be read.
std::vector<std::string_view> unread_quantities(const Tags& tags);

// How wide a gap a point or line opens in a barrier. Empty if it is no gate.
std::optional<double> gate_width_m(const Record& record);

// What a point does to the lines through it, but for its place, id and file. Empty if it does nothing.
// `is_crossing` is for a bridge, tunnel or ford that a rule has recognised.
std::optional<LineModifier> point_modifier_of(const Record& record, bool is_crossing);

}  // namespace overland
