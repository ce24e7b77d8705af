#include "planner/search/tile_edges.h"

#include <algorithm>
#include <cmath>

#include "terrain/vectorised.h"

namespace overland {

void TileEdgePricer::price(TileEdges& edges, const Control& control) {
  const Block& block = survey_.block();
  if (!ground_.permissions.may_leave_lines()) {
    edges.of_node.fill({kNever, kNever, kNever, kNever, kNever, kNever, kNever, kNever});
    return;
  }
  const int steps =
      std::min(kMostStepsToAnEdge, ground_.legs.step_count({ground_.grid.spacing_m(), 0}, block.cell));
  for (int direction = 0; direction < kDirections && survey_.runs().size() > 0; ++direction) {
    throw_if_stopped(control);
    price_direction(block, direction, steps);
  }
  vectorised([&from = scratch_->by_direction, &edges, &runs = survey_.runs()] {
    for (int run = 0; run < runs.size(); ++run) {
      auto* const to = &edges.of_node[runs.start(run).y * kTileSide + runs.start(run).x];
#pragma GCC ivdep
#pragma GCC unroll 1
      for (int i = 0; i < NodeRuns::kNodes; ++i) {
        for (int direction = 0; direction < kDirections; ++direction) {
          to[i][direction] = from[direction][run * NodeRuns::kNodes + i];
        }
      }
    }
  });
}

void TileEdgePricer::price_direction(const Block& block, int direction, int steps) {
  StepBatch& batch = ground_.steps.batch();
  float* const sum = scratch_->sum.data();
  for (int step = 0; step < steps; ++step) {
    describe_surface(block, direction);
    measure_step(direction, step, steps);
    if (ground_.steps.needs_position()) {
      place_step(direction, step, steps);
    }
    ground_.steps.price(survey_.runs().nodes(), true, ground_.slope_limits);
    if (steps > 1) {
      survey_.runs().for_each_node(
          [sum, step, cost = batch.cost.data()](int i, int) { sum[i] = (step == 0 ? 0 : sum[i]) + cost[i]; });
    }
  }
  const Cost* const here = &survey_.nodes().bound[kFirstNode];
  survey_.runs().for_each_node(
      [here, there = here + padded_offset(kSteps[direction]), cost = steps > 1 ? sum : batch.cost.data(),
       edges = scratch_->by_direction[direction].data(), scale = rules_.scale](int i, int node) {
        edges[i] = reduced(scale.of_step(cost[i]), there[node] - here[node]);
      });
}

void TileEdgePricer::describe_surface(const Block& block, int direction) {
  StepBatch& b = ground_.steps.batch();
  const TileSurvey::Nodes& s = survey_.nodes();
  const int there = kFirstNode + padded_offset(kSteps[direction]);
  if (!block.surface_at.empty()) {
    survey_.runs().for_each_node([&b, &s, there](int i, int node) {
      b.speed_limit_mps[i] = 2 / (s.pace[kFirstNode + node] + s.pace[there + node]);
      b.time_factor[i] = (s.time_factor[kFirstNode + node] + s.time_factor[there + node]) / 2;
    });
    for (int run = 0; run < survey_.runs().size(); ++run) {
      const int from =
          (rules_.sense == Sense::kForward ? kFirstNode : there) + padded_offset(survey_.runs().start(run));
      std::copy_n(&s.type[from], NodeRuns::kNodes, b.type.data() + std::ptrdiff_t{run} * NodeRuns::kNodes);
      std::copy_n(&s.way[from], NodeRuns::kNodes, b.way.data() + std::ptrdiff_t{run} * NodeRuns::kNodes);
    }
  } else if (direction == 0 || ground_.steps.changes_going()) {
    b.fill_with_open_ground(survey_.runs().nodes(), block.surfaces.front().going);
  }
}

void TileEdgePricer::measure_step(int direction, int step, int steps) {
  StepBatch& b = ground_.steps.batch();
  const auto [dx, dy] = kSteps[direction];
  const GridIndex near{step * dx, step * dy};
  const GridIndex far{near.x + dx, near.y + dy};
  const auto length_m = static_cast<float>(std::hypot(dx, dy) * ground_.grid.spacing_m() / steps);
  const float sign = rules_.sense == Sense::kForward ? 1 : -1;
  survey_.runs().for_each_node(
      [&b, length_m, sign, per_metre = 1 / length_m, from = survey_.heights_at(near, steps),
       to = survey_.heights_at(far, steps), here = &survey_.nodes().open_factor[kFirstNode],
       there = &survey_.nodes().open_factor[kFirstNode + padded_offset({dx, dy})]](int i, int node) {
        const float rise_m = sign * (to[node] - from[node]);
        b.length_m[i] = length_m;
        b.rise_m[i] = std::isnan(rise_m) ? 0 : rise_m;
        b.grade[i] = b.rise_m[i] * per_metre;
        b.cost_factor[i] = (here[node] + there[node]) / 2 + refused_if(static_cast<int>(std::isnan(rise_m)));
      });
  if (!survey_.block().outlines.empty()) {
    survey_.runs().for_each_node([&b, &s = survey_.nodes(), direction](int i, int node) {
      b.cost_factor[i] += refused_if(s.blocked[kFirstNode + node] >> direction & 1);
    });
  }
  if (ground_.steps.needs_side_slope(ground_.slope_limits)) {
    measure_side_slopes(near, {dx, dy}, steps, sign / length_m);
  }
}

void TileEdgePricer::measure_side_slopes(GridIndex near, GridIndex move, int steps, float per_metre) {
  StepBatch& b = ground_.steps.batch();
  const int dx = move.x;
  const int dy = move.y;
  const GridIndex far{near.x + dx, near.y + dy};
  // A diagonal has the cell's other diagonal across it. A straight step takes the mean across its two ends.
  const bool diagonal = dx != 0 && dy != 0;
  const auto beside = [&](GridIndex end, int side) {
    return survey_.heights_at(diagonal
                                  ? GridIndex{near.x + (dx + side * dy) / 2, near.y + (dy - side * dx) / 2}
                                  : GridIndex{end.x + side * dy, end.y - side * dx},
                              steps);
  };
  survey_.runs().for_each_node([&b, factor = per_metre / (diagonal ? 2.0F : 4.0F),
                                right_near = beside(near, 1), right_far = beside(far, 1),
                                left_near = beside(near, -1), left_far = beside(far, -1)](int i, int node) {
    const float slope = (right_near[node] - left_near[node] + (right_far[node] - left_far[node])) * factor;
    b.side_slope[i] = std::isnan(slope) ? 0 : slope;
  });
}

void TileEdgePricer::place_step(int direction, int step, int steps) {
  const double spacing_m = ground_.grid.spacing_m();
  const PlanePoint move =
      (spacing_m / steps) * PlanePoint{1.0 * kSteps[direction].x, 1.0 * kSteps[direction].y};
  PlanePoint from = ground_.grid.point(survey_.tile().node(0, 0)) + step * move;
  PlanePoint to = from + move;
  if (rules_.sense == Sense::kBackward) {
    std::swap(from, to);
  }
  survey_.runs().for_each_node([&b = ground_.steps.batch(), from, to, spacing_m,
                                heading = ground_.legs.heading_deg(to - from)](int i, int node) {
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
