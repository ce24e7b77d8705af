#pragma once

#include <optional>
#include <vector>

#include "planner/fields/steering.h"

namespace overland {

struct MatrixRequest {
  std::vector<Place> starts;
  std::vector<Place> goals;
  Mover mover;
  std::optional<double> node_spacing_m;
  double snap_radius_m = kDefaultSnapRadiusM;
  std::optional<double> max_cost;
};

// A row for each start, with a cost for each goal. It takes a field for each goal or, if there are fewer of
// them, for each start. Throws Interrupted or Failure.
std::vector<std::vector<FieldCost>> cost_matrix(FieldCache& fields, const FieldWorld& world,
                                                const MatrixRequest& request, const Control& control = {});

}  // namespace overland
