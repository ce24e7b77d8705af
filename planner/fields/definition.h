#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "planner/graph/graph_options.h"
#include "planner/metrics/registry.h"
#include "planner/model/request.h"
#include "terrain/world.h"

namespace overland {

// A field outlives the request that made it, so it shares ownership of what it is made from.
struct FieldWorld {
  std::shared_ptr<const World> world;
  std::shared_ptr<const MetricRegistry> metrics;
  friend bool operator==(const FieldWorld&, const FieldWorld&) = default;
};

struct FieldGoal {
  Place place;
  double initial_cost = 0;  // 0 or more.
  double radius_m = 0;      // 0 to 10,000.
  friend bool operator==(const FieldGoal&, const FieldGoal&) = default;
};

// All that, with the world, decides a field's costs. Its numbers must be finite and within their ranges.
struct FieldDefinition {
  std::vector<FieldGoal> goals;  // At least one.
  Mover mover;
  std::optional<double> node_spacing_m;  // Unset: chosen for the world.
  double snap_radius_m = kDefaultSnapRadiusM;
  // Forward, the field is the cost from its "goals" to everywhere. Such a field gives costs but no routes.
  SearchDirection search_direction = SearchDirection::kBackward;
};

}  // namespace overland
