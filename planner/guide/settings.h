#pragma once

#include <optional>

#include "planner/costmap/query_context.h"

namespace overland {

// The guide graph is the roads and a north-aligned grid with 16 directions, on a plane at the middle of the
// world. It depends on no start or goal, so it can be prepared once for a mover.
//
// These are its settings. Empty for a world that is too wide to have one.
std::optional<QuerySettings> guide_settings(const MetricRegistry& metrics, const Permissions& permissions);

}  // namespace overland
