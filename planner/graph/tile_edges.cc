#include "planner/graph/tile_edges.h"

#include <algorithm>
#include <cmath>

#include "base/vectorised.h"
#include "planner/validation/path_validator.h"

namespace overland {

const TileEdges& TileEdgePricer::price(int fan, const Control& control) {
  if (!context_.permissions.may_leave_roads()) {
    for (auto& costs : scratch_->edges.by_direction) {
      costs.fill(kNever);
    }
    return scratch_->edges;
  }
  const CostmapTile& map_tile = tile_nodes_.map_tile();
  if (fan == 0 && !map_tile.obstacle_edges.empty()) {
    tile_nodes_.block_edges();
  }
  const int steps =
      std::min(kMostStepsToAnEdge, context_.slopes.step_count({context_.grid.spacing_m(), 0}, map_tile.cell));
  for (int direction = fan * kFan; direction < (fan + 1) * kFan && tile_nodes_.runs().size() > 0;
       ++direction) {
    throw_if_stopped(control);
    price_direction(map_tile, direction, steps * span_of(direction));
  }
  return scratch_->edges;
}

void TileEdgePricer::price_direction(const CostmapTile& map_tile, int direction, int steps) {
  StepBatch& batch = context_.steps.batch();
  float* const sum = scratch_->sum.data();
  for (int step = 0; step < steps; ++step) {
    const Flanks flanks = flanks_of(direction, step, steps);
    describe_surface(map_tile, flanks, direction == 0);
    measure_step(direction, step, steps);
    weigh_step(direction, flanks);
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
  if (map_tile.has_penalties && direction < kFan) {
    tile_nodes_.runs().for_each_node([costs, penalties = &tile_nodes_.nodes().penalty[direction][kFirstNode]](
                                         int i, int node) { costs[i] += penalties[node]; });
  }
  tile_nodes_.runs().for_each_node(
      [costs, edges = scratch_->edges.by_direction[direction % kFan].data(), scale = options_.scale](
          int i, int) { edges[i] = scale.of_step(costs[i]); });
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

// Where a step begins or ends between two nodes, it takes the one that lies further from its middle. So a
// long edge heeds the nodes on both sides of it.
TileEdgePricer::Flanks TileEdgePricer::flanks_of(int direction, int step, int steps) {
  const auto [dx, dy] = kSteps[direction];
  const int span = span_of(direction);
  const int row = step * span / steps;
  const auto behind = [&](int move) { return move * row / span; };
  const auto ahead = [&](int move) { return move - move * (span - row - 1) / span; };
  return {kFirstNode + padded_offset({behind(dx), behind(dy)}),
          kFirstNode + padded_offset({ahead(dx), ahead(dy)})};
}

void TileEdgePricer::describe_surface(const CostmapTile& map_tile, Flanks flanks, bool is_first) {
  StepBatch& b = context_.steps.batch();
  const TileNodes::Nodes& s = tile_nodes_.nodes();
  const int here = flanks.behind;
  const int there = flanks.ahead;
  if (!map_tile.surface_at.empty()) {
    tile_nodes_.runs().for_each_node([&b, &s, here, there](int i, int node) {
      b.speed_limit_mps[i] = 2 / (s.pace[here + node] + s.pace[there + node]);
      b.time_factor[i] = (s.time_factor[here + node] + s.time_factor[there + node]) / 2;
    });
    for (int run = 0; run < tile_nodes_.runs().size(); ++run) {
      const int from = (options_.search_direction == SearchDirection::kForward ? here : there) +
                       padded_offset(tile_nodes_.runs().start(run));
      std::copy_n(&s.type[from], NodeRuns::kNodes, b.type.data() + std::ptrdiff_t{run} * NodeRuns::kNodes);
      std::copy_n(&s.way[from], NodeRuns::kNodes, b.way.data() + std::ptrdiff_t{run} * NodeRuns::kNodes);
    }
  } else if (is_first || context_.steps.changes_going()) {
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
  tile_nodes_.runs().for_each_node([&b, length_m, sign, per_metre = 1 / length_m,
                                    from = tile_nodes_.heights_at(near, steps),
                                    to = tile_nodes_.heights_at(far, steps)](int i, int node) {
    b.length_m[i] = length_m;
    b.cost_factor[i] = 0;
    SlopeSampler::set_rise(b, i, sign * (to[node] - from[node]), per_metre);
  });
  if (!context_.steps.needs_side_slope(context_.slopes.limits())) {
    return;
  }
  if (direction < kFan) {
    measure_side_slopes(near, {dx, dy}, steps, sign / length_m);
  } else {
    measure_side_slopes_in_cell(direction, step, steps / span_of(direction), sign / length_m);
  }
}

// Adds the cost factors to those of measure_step(), which are zero or kRefused.
void TileEdgePricer::weigh_step(int direction, Flanks flanks) {
  StepBatch& b = context_.steps.batch();
  const TileNodes::Nodes& s = tile_nodes_.nodes();
  tile_nodes_.runs().for_each_node(
      [&b, here = &s.open_factor[flanks.behind], there = &s.open_factor[flanks.ahead]](int i, int node) {
        b.cost_factor[i] += (here[node] + there[node]) / 2;
      });
  if (!tile_nodes_.map_tile().obstacle_edges.empty()) {
    tile_nodes_.runs().for_each_node([&b, &s, direction](int i, int node) {
      b.cost_factor[i] += refused_if(static_cast<int>(s.blocked[kFirstNode + node] >> direction & 1U));
    });
  }
}

// For a long edge, from the gradient of the cell that holds the step's middle. There are `parts` such cells
// to a node spacing.
void TileEdgePricer::measure_side_slopes_in_cell(int direction, int step, int parts, float per_metre) {
  const PlanePoint move =
      (1.0 / span_of(direction)) * PlanePoint{1.0 * kSteps[direction].x, 1.0 * kSteps[direction].y};
  const PlanePoint middle = (step + 0.5) * move;
  const GridIndex cell{floor_to_int(middle.x), floor_to_int(middle.y)};
  const PlanePoint within{middle.x - cell.x, middle.y - cell.y};
  const PlanePoint right = to_the_right(move);
  const auto heights = [&](int x, int y) { return tile_nodes_.heights_at({cell.x + x, cell.y + y}, parts); };
  tile_nodes_.runs().for_each_node(
      [&b = context_.steps.batch(), per_metre, along_x = static_cast<float>(right.x),
       along_y = static_cast<float>(right.y),
       twist = static_cast<float>(right.x * within.y + right.y * within.x), origin = heights(0, 0),
       east = heights(1, 0), north = heights(0, 1), beyond = heights(1, 1)](int i, int node) {
        const float rise_x = east[node] - origin[node];
        const float rise_m = along_x * rise_x + along_y * (north[node] - origin[node]) +
                             twist * (beyond[node] - north[node] - rise_x);
        b.side_slope[i] = SlopeSampler::side_slope(0, rise_m, per_metre);
      });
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
