#include "planner/search/tile_edges.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "terrain/vectorised.h"

namespace overland {
namespace {

constexpr int kFirstNode = padded_index(0, 0);

// Past this, cells are too small beside the node spacing to read every one.
constexpr int kMostStepsToAnEdge = 256;

constexpr int offset_of(GridIndex step) { return step.y * kPaddedSide + step.x; }

}  // namespace

void TileEdgePricer::price(TileIndex tile, TileEdges& edges, const Control& control) {
  tile_ = tile;
  const Block& block = ground_.scenery.block(tile);
  corridor_.fill(~std::uint64_t{0});
  if (rules_.corridor != nullptr) {
    corridor_ = rules_.corridor->padded_rows(tile);
  }
  strips_ = Strips(corridor_);
  survey_nodes(block);
  close_outside_nodes();
  bound_nodes();
  if (!ground_.permissions.may_leave_lines()) {
    edges.of_node.fill({kNever, kNever, kNever, kNever, kNever, kNever, kNever, kNever});
    return;
  }
  block_edges(block);
  heights_between_.clear();
  const int steps =
      std::min(kMostStepsToAnEdge, ground_.legs.step_count({ground_.grid.spacing_m(), 0}, block.cell));
  for (int direction = 0; direction < kDirections && strips_.size() > 0; ++direction) {
    throw_if_stopped(control);
    price_direction(block, direction, steps);
  }
  vectorised([&from = scratch_->by_direction, &edges, &strips = strips_] {
    for (int strip = 0; strip < strips.size(); ++strip) {
      auto* const to = &edges.of_node[strips.start(strip).y * kTileSide + strips.start(strip).x];
#pragma GCC ivdep
#pragma GCC unroll 1
      for (int i = 0; i < Strips::kNodes; ++i) {
        for (int direction = 0; direction < kDirections; ++direction) {
          to[i][direction] = from[direction][strip * Strips::kNodes + i];
        }
      }
    }
  });
}

void TileEdgePricer::bounds_of_open_nodes(Padded<Cost>& bounds) const {
  vectorised([&s = *scratch_, &bounds] {
    for (int i = 0; i < kPaddedNodes; ++i) {
      const Cost bound = s.bound[i];
      bounds[i] = s.open_factor[i] < kRefused ? bound : kNever;
    }
  });
}

// A little aside from each node that is in or beside the corridor. Others may get NaN.
void TileEdgePricer::read_heights(PlanePoint shift, Padded<float>& heights_m) {
  const GridIndex first{strips_.least().x - 1, strips_.least().y - 1};
  const int columns = strips_.greatest().x + 2 - first.x;
  const int rows = strips_.greatest().y + 2 - first.y;
  const auto read = [&](std::span<float> into) {
    ground_.relief.grid_heights(ground_.grid.point(tile_.node(first.x, first.y)) + shift,
                                ground_.grid.spacing_m(), columns, into);
  };
  if (columns * rows == kPaddedNodes) {
    read(heights_m);
    return;
  }
  Padded<float> packed;
  read(std::span(packed).first(static_cast<std::size_t>(columns) * rows));
  heights_m.fill(std::numeric_limits<float>::quiet_NaN());
  for (int row = 0; row < rows; ++row) {
    std::copy_n(&packed[static_cast<std::size_t>(row) * columns], columns,
                &heights_m[padded_index(first.x, first.y + row)]);
  }
}

void TileEdgePricer::survey_nodes(const Block& block) {
  Scratch& s = *scratch_;
  read_heights({}, s.height_m);
  vectorised([&s] {
    for (int i = 0; i < kPaddedNodes; ++i) {
      s.open_factor[i] = std::isnan(s.height_m[i]) ? kRefused : 1;
    }
  });
  for (std::size_t i = 0; i < block.surface_at.size(); ++i) {
    const Surface& surface = block.surfaces[block.surface_at[i]];
    s.open_factor[i] *= surface.cost_factor;
    s.pace[i] = 1 / surface.going.speed_limit_mps;
    s.time_factor[i] = surface.going.time_factor;
    s.type[i] = surface.type;
    s.way[i] = static_cast<std::uint8_t>(surface.way);
  }
  for (std::size_t i = 0; i < block.inside.size(); ++i) {
    s.open_factor[i] = block.inside[i] != 0 ? kRefused : s.open_factor[i];
  }
}

void TileEdgePricer::close_outside_nodes() {
  Scratch& s = *scratch_;
  if (rules_.corridor != nullptr) {
    vectorised([&s, rows = corridor_] {
      for (int y = -1; y <= kTileSide; ++y) {
        const std::uint64_t outside = ~rows[y + 1];
        float* const factors = &s.open_factor[padded_index(-1, y)];
        for (unsigned x = 0; x < 32; ++x) {
          factors[x] += refused_if(static_cast<int>(static_cast<std::uint32_t>(outside) >> x & 1U));
        }
        for (unsigned x = 32; x < kPaddedSide; ++x) {
          factors[x] += refused_if(static_cast<int>(outside >> x & 1U));
        }
      }
    });
  }
  if (!ground_.region.contains(ground_.grid.padded_box(tile_))) {
    for (int i = 0; i < kPaddedNodes; ++i) {
      if (!ground_.region.contains(
              ground_.grid.point(tile_.node(i % kPaddedSide - 1, i / kPaddedSide - 1)))) {
        s.open_factor[i] = kRefused;
      }
    }
  }
}

void TileEdgePricer::bound_nodes() {
  Padded<float> x_m;
  Padded<float> y_m;
  for (int i = 0; i < kPaddedSide; ++i) {
    const PlanePoint from_goal = ground_.grid.point(tile_.node(i - 1, i - 1)) - rules_.bound.goal();
    x_m[i] = static_cast<float>(from_goal.x);
    std::fill_n(&y_m[padded_index(-1, i - 1)], kPaddedSide, static_cast<float>(from_goal.y));
  }
  for (int row = 0; row <= kTileSide; ++row) {
    std::copy_n(x_m.begin(), kPaddedSide, &x_m[padded_index(-1, row)]);
  }
  rules_.bound.at({x_m, y_m, scratch_->height_m}, scratch_->bound);
}

// Each cell answers for its two diagonals and two of its sides, which is every edge once.
void TileEdgePricer::block_edges(const Block& block) {
  struct CellEdge {
    GridIndex corner;
    int direction;
  };
  static constexpr std::array<CellEdge, 4> kCellEdges{{{{0, 0}, 0}, {{0, 0}, 1}, {{0, 0}, 2}, {{0, 1}, 3}}};

  all_open_ = block.outlines.empty();
  if (all_open_) {
    return;
  }
  scratch_->blocked.fill(0);
  const double clearance_m = ground_.scenery.clearance_m();
  for (int y = strips_.least().y - 1; y <= strips_.greatest().y; ++y) {
    for (int x = strips_.least().x - 1; x <= strips_.greatest().x; ++x) {
      const auto bin = block.bin(x, y);
      for (const auto& [corner, direction] :
           std::span(kCellEdges).first(bin.empty() ? 0 : kCellEdges.size())) {
        const GridIndex from{x + corner.x, y + corner.y};
        const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
        if (scratch_->open_factor[padded_index(from.x, from.y)] +
                scratch_->open_factor[padded_index(to.x, to.y)] ==
            kRefused) {
          continue;
        }
        const PlaneSegment edge{ground_.grid.point(tile_.node(from.x, from.y)),
                                ground_.grid.point(tile_.node(to.x, to.y))};
        if (std::ranges::any_of(bin, [&](std::uint32_t i) {
              return block.outlines[i].stops(edge, kOffRoadHazards, clearance_m);
            })) {
          scratch_->blocked[padded_index(from.x, from.y)] |= 1U << direction;
          scratch_->blocked[padded_index(to.x, to.y)] |= 1U << reverse_of(direction);
        }
      }
    }
  }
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
    ground_.steps.price(strips_.nodes(), true, ground_.slope_limits);
    if (steps > 1) {
      strips_.for_each_node(
          [sum, step, cost = batch.cost.data()](int i, int) { sum[i] = (step == 0 ? 0 : sum[i]) + cost[i]; });
    }
  }
  const Cost* const here = &scratch_->bound[kFirstNode];
  strips_.for_each_node(
      [here, there = here + offset_of(kSteps[direction]), cost = steps > 1 ? sum : batch.cost.data(),
       reduced = scratch_->by_direction[direction].data(), scale = rules_.scale](int i, int node) {
        const Cost whole = scale.of_step(cost[i]);
        const Cost gain = there[node] - here[node];
        reduced[i] =
            whole + (gain & ((whole >> 31U) - 1));  // Only kNever has the top bit, and it gains nothing.
      });
}

void TileEdgePricer::describe_surface(const Block& block, int direction) {
  StepBatch& b = ground_.steps.batch();
  const Scratch& s = *scratch_;
  const int there = kFirstNode + offset_of(kSteps[direction]);
  if (!block.surface_at.empty()) {
    strips_.for_each_node([&b, &s, there](int i, int node) {
      b.speed_limit_mps[i] = 2 / (s.pace[kFirstNode + node] + s.pace[there + node]);
      b.time_factor[i] = (s.time_factor[kFirstNode + node] + s.time_factor[there + node]) / 2;
    });
    for (int strip = 0; strip < strips_.size(); ++strip) {
      const int from =
          (rules_.sense == Sense::kForward ? kFirstNode : there) + offset_of(strips_.start(strip));
      std::copy_n(&s.type[from], Strips::kNodes, b.type.data() + std::ptrdiff_t{strip} * Strips::kNodes);
      std::copy_n(&s.way[from], Strips::kNodes, b.way.data() + std::ptrdiff_t{strip} * Strips::kNodes);
    }
  } else if (direction == 0 || ground_.steps.changes_going()) {
    b.fill_with_open_ground(strips_.nodes(), block.surfaces.front().going);
  }
}

void TileEdgePricer::measure_step(int direction, int step, int steps) {
  StepBatch& b = ground_.steps.batch();
  const auto [dx, dy] = kSteps[direction];
  const GridIndex near{step * dx, step * dy};
  const GridIndex far{near.x + dx, near.y + dy};
  const auto length_m = static_cast<float>(std::hypot(dx, dy) * ground_.grid.spacing_m() / steps);
  const float sign = rules_.sense == Sense::kForward ? 1 : -1;
  strips_.for_each_node([&b, length_m, sign, per_metre = 1 / length_m, from = heights_at(near, steps),
                         to = heights_at(far, steps), here = &scratch_->open_factor[kFirstNode],
                         there = &scratch_->open_factor[kFirstNode + offset_of({dx, dy})]](int i, int node) {
    const float rise_m = sign * (to[node] - from[node]);
    b.length_m[i] = length_m;
    b.rise_m[i] = std::isnan(rise_m) ? 0 : rise_m;
    b.grade[i] = b.rise_m[i] * per_metre;
    b.cost_factor[i] = (here[node] + there[node]) / 2 + refused_if(static_cast<int>(std::isnan(rise_m)));
  });
  if (!all_open_) {
    strips_.for_each_node([&b, &s = *scratch_, direction](int i, int node) {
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
    return heights_at(diagonal ? GridIndex{near.x + (dx + side * dy) / 2, near.y + (dy - side * dx) / 2}
                               : GridIndex{end.x + side * dy, end.y - side * dx},
                      steps);
  };
  strips_.for_each_node([&b, factor = per_metre / (diagonal ? 2.0F : 4.0F), right_near = beside(near, 1),
                         right_far = beside(far, 1), left_near = beside(near, -1),
                         left_far = beside(far, -1)](int i, int node) {
    const float slope = (right_near[node] - left_near[node] + (right_far[node] - left_far[node])) * factor;
    b.side_slope[i] = std::isnan(slope) ? 0 : slope;
  });
}

void TileEdgePricer::place_step(int direction, int step, int steps) {
  const double spacing_m = ground_.grid.spacing_m();
  const PlanePoint move =
      (spacing_m / steps) * PlanePoint{1.0 * kSteps[direction].x, 1.0 * kSteps[direction].y};
  PlanePoint from = ground_.grid.point(tile_.node(0, 0)) + step * move;
  PlanePoint to = from + move;
  if (rules_.sense == Sense::kBackward) {
    std::swap(from, to);
  }
  strips_.for_each_node([&b = ground_.steps.batch(), from, to, spacing_m,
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

// The heights at an offset from every node, in steps. Indexed by padded index less the first node's.
const float* TileEdgePricer::heights_at(GridIndex offset, int steps) {
  const GridIndex whole{(offset.x + steps) / steps - 1, (offset.y + steps) / steps - 1};
  const GridIndex part{offset.x - whole.x * steps, offset.y - whole.y * steps};
  if (part.x == 0 && part.y == 0) {
    return &scratch_->height_m[kFirstNode + offset_of(whole)];
  }
  const auto [found, is_new] = heights_between_.try_emplace(part.y * steps + part.x);
  if (is_new) {
    read_heights((ground_.grid.spacing_m() / steps) * PlanePoint{1.0 * part.x, 1.0 * part.y}, found->second);
  }
  return &found->second[kFirstNode + offset_of(whole)];
}

}  // namespace overland
