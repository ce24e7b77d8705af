#pragma once

#include <string>
#include <vector>

#include "planner/model/request.h"
#include "planner/model/result.h"
#include "tests/support/landscape.h"

namespace overland::test {

// Walks a delivered path over the shapes and heights that a test drew, with none of the planner's code, and
// returns the first fault of each kind. It holds the path to every promise and to every limit of the
// request's mobility. A path at a fixed spacing or of control points is held only to what such points can
// show.
std::vector<std::string> check_path(const Landscape& land, const PlanRequest& request,
                                    const PlanResult& result);

}  // namespace overland::test
