#pragma once

#include "planner/costmap/query_context.h"
#include "planner/model/request.h"

namespace overland {

// The spacings that a request gives, or else ones that suit a journey of this length on such elevation cells.
Resolution choose_resolution(const SearchOptions& options, double distance_m, const CellSize& cell);

}  // namespace overland
