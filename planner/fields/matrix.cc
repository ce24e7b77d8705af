#include "planner/fields/matrix.h"

namespace overland {

std::vector<std::vector<FieldCost>> cost_matrix(FieldCache& fields, const FieldWorld& world,
                                                const MatrixRequest& request, const Control& control) {
  const bool by_goal = request.goals.size() <= request.starts.size();
  const std::vector<Place>& sources = by_goal ? request.goals : request.starts;
  const std::vector<Place>& others = by_goal ? request.starts : request.goals;
  std::vector rows(request.starts.size(), std::vector<FieldCost>(request.goals.size()));
  for (std::size_t source = 0; source < sources.size(); ++source) {
    const std::shared_ptr<CostField> field = fields.find(
        world, {.goals = {{sources[source]}},
                .mover = request.mover,
                .node_spacing_m = request.node_spacing_m,
                .snap_radius_m = request.snap_radius_m,
                .search_direction = by_goal ? SearchDirection::kBackward : SearchDirection::kForward});
    for (std::size_t other = 0; other < others.size(); ++other) {
      (by_goal ? rows[other][source] : rows[source][other]) =
          cost_in_field(*field, others[other], request.max_cost, control);
      if (control.on_progress) {
        control.on_progress({});
      }
    }
  }
  return rows;
}

}  // namespace overland
