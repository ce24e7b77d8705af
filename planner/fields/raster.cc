#include "planner/fields/raster.h"

#include <fmt/core.h>

#include <limits>

#include "planner/fields/field.h"

namespace overland {
namespace {

// Calls `visit(node, label)` for each settled node, perhaps more than once.
template <class Visit>
void for_each_settled(const SettledLabels& settled, bool roads_only, const Visit& visit) {
  for (const auto& [index, labels] : settled.snapshot->labels) {
    for (int place = 0; place < kTileNodes; ++place) {
      if (labels->of_node[place] <= settled.limit) {
        visit(labels->tile.node(place % kTileSide, place / kTileSide), labels->of_node[place]);
      }
    }
    for (const RoadNodeLabel& road_node :
         roads_only ? labels->road_nodes : std::span<const RoadNodeLabel>()) {
      for (int corner = 0; corner < 4 && road_node.label <= settled.limit; ++corner) {
        visit(labels->tile.node(road_node.cell % kTileSide + corner % 2,
                                road_node.cell / kTileSide + corner / 2),
              road_node.label);
      }
    }
  }
}

}  // namespace

CostRaster rasterise(CostField& field, double max_cost, const Control& control) {
  SearchBudget budget(control, std::numeric_limits<std::uint64_t>::max());
  const SettledLabels settled = field.with_goals_reconnected(control).settle(max_cost, budget);
  const bool roads_only = field.definition().mover.move_type == MoveType::kRoadsOnly;
  GridIndex least = field.grid().cell(field.sources().front().end.point.at);
  GridIndex most = least;
  for_each_settled(settled, roads_only, [&](GridIndex node, Cost) {
    least = {std::min(least.x, node.x), std::min(least.y, node.y)};
    most = {std::max(most.x, node.x), std::max(most.y, node.y)};
  });
  CostRaster raster{
      .first = {least.x - 1, least.y - 1}, .columns = most.x - least.x + 3, .rows = most.y - least.y + 3};
  const std::size_t cells = raster.index({0, raster.rows});
  // Tracing the outlines takes as much memory again.
  if (2 * cells * sizeof(float) > control.memory_limit_bytes) {
    throw Failure(
        ErrorKind::kOverLimit,
        fmt::format("node_spacing_m: a raster of {} by {} nodes needs more than the {} MB that one search "
                    "may use; give a wider spacing",
                    raster.columns, raster.rows, control.memory_limit_bytes >> 20));
  }
  raster.costs.assign(cells, std::numeric_limits<float>::infinity());
  for_each_settled(settled, roads_only, [&](GridIndex node, Cost label) {
    const double cost = settled.base_cost + label * settled.cost_per_label;
    float& cell = raster.costs[raster.index({node.x - raster.first.x, node.y - raster.first.y})];
    cell = cost <= max_cost ? std::min(cell, static_cast<float>(cost)) : cell;
  });
  return raster;
}

}  // namespace overland
