#include "planner/graph/tile_edges.h"

#include <algorithm>
#include <cmath>

#include "base/vectorised.h"
#include "planner/validation/path_validator.h"

namespace overland {

const TileEdges& TileEdgePricer::price(const Control& control) {
  if (!context_.permissions.may_leave_roads()) {
    for (auto& costs : scratch_->edges.by_direction) {
      costs.fill(kNever);
    }
    return scratch_->edges;
  }
  const CostmapTile& map_tile = tile_nodes_.map_tile();
  if (!map_tile.obstacle_edges.empty()) {
    tile_nodes_.block_edges();
  }
  const int steps =
      std::min(kMostStepsToAnEdge, context_.slopes.step_count({context_.grid.spacing_m(), 0}, map_tile.cell));
  for (int direction = 0; direction < kDirections && tile_nodes_.runs().size() > 0; ++direction) {
    throw_if_stopped(control);
    price_direction(map_tile, direction, steps);
  }
  return scratch_->edges;
}

void TileEdgePricer::price_direction(const CostmapTile& map_tile, int direction, int steps) {
  StepBatch& batch = context_.steps.batch();
  float* const sum = scratch_->sum.data();
  for (int step = 0; step < steps; ++step) {
    describe_surface(map_tile, direction);
    measure_step(direction, step, steps);
    if (context_.steps.needs_position()) {
      place_step(direction, step, steps);
    }
    context_.steps.price(tile_nodes_.runs().nodes(), true, context_.slopes.limits());
    if (steps > 1) {
      tile_nodes_.runs().for_each_node(
          [sum, step, cost = batch.cost.data()](int i, int) { sum[i] = (step == 0 ? 0 : sum[i]) + cost[i]; });
    }
  }
  float* const costs = steps > 1 ? sum : batch.cost.data();
  if (map_tile.is_rough) {
    refuse_hidden_slopes(direction, costs);
  }
  if (map_tile.has_penalties) {
    tile_nodes_.runs().for_each_node([costs, penalties = &tile_nodes_.nodes().penalty[direction][kFirstNode]](
                                         int i, int node) { costs[i] += penalties[node]; });
  }
  tile_nodes_.runs().for_each_node(
      [costs, edges = scratch_->edges.by_direction[direction].data(), scale = options_.scale](int i, int) {
        edges[i] = scale.of_step(costs[i]);
      });
}

void TileEdgePricer::refuse_hidden_slopes(int direction, float* costs) {
  const NodeRuns& runs = tile_nodes_.runs();
  for (int i = 0; i < runs.nodes(); ++i) {
    const GridIndex start = runs.start(i / NodeRuns::kNodes);
    const GridIndex here = tile_nodes_.tile().node(start.x + i % NodeRuns::kNodes, start.y);
    PlaneSegment move{context_.grid.point(here),
                      context_.grid.point({here.x + kSteps[direction].x, here.y + kSteps[direction].y})};
    if (options_.search_direction == SearchDirection::kBackward) {
      std::swap(move.from, move.to);
    }
    costs[i] = costs[i] < kRefused && hides_a_slope(context_, move) ? kRefused : costs[i];
  }
}

void TileEdgePricer::describe_surface(const CostmapTile& map_tile, int direction) {
  StepBatch& b = context_.steps.batch();
  const TileNodes::Nodes& s = tile_nodes_.nodes();
  const int there = kFirstNode + padded_offset(kSteps[direction]);
  if (!map_tile.surface_at.empty()) {
    tile_nodes_.runs().for_each_node([&b, &s, there](int i, int node) {
      b.speed_limit_mps[i] = 2 / (s.pace[kFirstNode + node] + s.pace[there + node]);
      b.time_factor[i] = (s.time_factor[kFirstNode + node] + s.time_factor[there + node]) / 2;
    });
    for (int run = 0; run < tile_nodes_.runs().size(); ++run) {
      const int from = (options_.search_direction == SearchDirection::kForward ? kFirstNode : there) +
                       padded_offset(tile_nodes_.runs().start(run));
      std::copy_n(&s.type[from], NodeRuns::kNodes, b.type.data() + std::ptrdiff_t{run} * NodeRuns::kNodes);
      std::copy_n(&s.way[from], NodeRuns::kNodes, b.way.data() + std::ptrdiff_t{run} * NodeRuns::kNodes);
    }
  } else if (direction == 0 || context_.steps.changes_going()) {
    b.fill_with_open_ground(tile_nodes_.runs().nodes(), map_tile.surfaces.front().going);
  }
}

void TileEdgePricer::measure_step(int direction, int step, int steps) {
  StepBatch& b = context_.steps.batch();
  const auto [dx, dy] = kSteps[direction];
  const GridIndex near{step * dx, step * dy};
  const GridIndex far{near.x + dx, near.y + dy};
  const auto length_m = static_cast<float>(std::hypot(dx, dy) * context_.grid.spacing_m() / steps);
  const float sign = options_.search_direction == SearchDirection::kForward ? 1 : -1;
  tile_nodes_.runs().for_each_node(
      [&b, length_m, sign, per_metre = 1 / length_m, from = tile_nodes_.heights_at(near, steps),
       to = tile_nodes_.heights_at(far, steps), here = &tile_nodes_.nodes().open_factor[kFirstNode],
       there = &tile_nodes_.nodes().open_factor[kFirstNode + padded_offset({dx, dy})]](int i, int node) {
        b.length_m[i] = length_m;
        b.cost_factor[i] = (here[node] + there[node]) / 2;
        SlopeSampler::set_rise(b, i, sign * (to[node] - from[node]), per_metre);
      });
  if (!tile_nodes_.map_tile().obstacle_edges.empty()) {
    tile_nodes_.runs().for_each_node([&b, &s = tile_nodes_.nodes(), direction](int i, int node) {
      b.cost_factor[i] += refused_if(s.blocked[kFirstNode + node] >> direction & 1);
    });
  }
  if (context_.steps.needs_side_slope(context_.slopes.limits())) {
    measure_side_slopes(near, {dx, dy}, steps, sign / length_m);
  }
}

void TileEdgePricer::measure_side_slopes(GridIndex near, GridIndex move, int steps, float per_metre) {
  StepBatch& b = context_.steps.batch();
  const int dx = move.x;
  const int dy = move.y;
  const GridIndex far{near.x + dx, near.y + dy};
  // A diagonal has the cell's other diagonal across it. A straight step takes the mean across its two ends.
  const bool diagonal = dx != 0 && dy != 0;
  const auto beside = [&](GridIndex end, int side) {
    return tile_nodes_.heights_at(
        diagonal ? GridIndex{near.x + (dx + side * dy) / 2, near.y + (dy - side * dx) / 2}
                 : GridIndex{end.x + side * dy, end.y - side * dx},
        steps);
  };
  tile_nodes_.runs().for_each_node([&b, factor = per_metre / (diagonal ? 2.0F : 4.0F),
                                    right_near = beside(near, 1), right_far = beside(far, 1),
                                    left_near = beside(near, -1),
                                    left_far = beside(far, -1)](int i, int node) {
    b.side_slope[i] = SlopeSampler::side_slope(left_near[node] + left_far[node],
                                               right_near[node] + right_far[node], factor);
  });
}

void TileEdgePricer::place_step(int direction, int step, int steps) {
  const double spacing_m = context_.grid.spacing_m();
  const PlanePoint move =
      (spacing_m / steps) * PlanePoint{1.0 * kSteps[direction].x, 1.0 * kSteps[direction].y};
  PlanePoint from = context_.grid.point(tile_nodes_.tile().node(0, 0)) + step * move;
  PlanePoint to = from + move;
  if (options_.search_direction == SearchDirection::kBackward) {
    std::swap(from, to);
  }
  tile_nodes_.runs().for_each_node([&b = context_.steps.batch(), from, to, spacing_m,
                                    heading = context_.segments.heading_deg(to - from)](int i, int node) {
    const int row = node / kPaddedSide;
    const double x_m = (node - row * kPaddedSide) * spacing_m;
    const double y_m = row * spacing_m;
    b.from_x_m[i] = static_cast<float>(from.x + x_m);
    b.from_y_m[i] = static_cast<float>(from.y + y_m);
    b.to_x_m[i] = static_cast<float>(to.x + x_m);
    b.to_y_m[i] = static_cast<float>(to.y + y_m);
    b.heading_deg[i] = heading;
  });
}

}  // namespace overland
