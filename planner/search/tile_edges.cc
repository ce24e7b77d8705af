#include "planner/search/tile_edges.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "terrain/vectorised.h"

namespace overland {
namespace {

constexpr int kFirstNode = padded_index(0, 0);

// Past this, cells are too small beside the node spacing to read every one.
constexpr int kMostStepsToAnEdge = 256;

constexpr int offset_of(GridIndex step) { return step.y * kPaddedSide + step.x; }

// Runs `body(index in a batch, padded index less the first node's)` for each node of a tile.
template <class Body>
void for_each_node(const Body& body) {
  vectorised([body] {
    for (int y = 0; y < kTileSide; ++y) {
#pragma GCC ivdep
      for (int x = 0; x < kTileSide; ++x) {
        body(y * kTileSide + x, y * kPaddedSide + x);
      }
    }
  });
}

}  // namespace

void TileEdgePricer::price(TileIndex tile, TileEdges& edges, const Control& control) {
  tile_ = tile;
  const Block& block = ground_.scenery.block(tile);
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
  for (int direction = 0; direction < kDirections; ++direction) {
    throw_if_stopped(control);
    price_direction(block, direction, steps);
  }
  vectorised([&from = scratch_->by_direction, &to = edges.of_node] {
#pragma GCC ivdep
    for (int node = 0; node < kTileNodes; ++node) {
      for (int direction = 0; direction < kDirections; ++direction) {
        to[node][direction] = from[direction][node];
      }
    }
  });
}

void TileEdgePricer::survey_nodes(const Block& block) {
  Scratch& s = *scratch_;
  ground_.relief.grid_heights(ground_.grid.point(tile_.node(-1, -1)), ground_.grid.spacing_m(), kPaddedSide,
                              s.height_m);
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
  corridor_.fill(~std::uint64_t{0});
  if (rules_.corridor != nullptr) {
    corridor_ = rules_.corridor->padded_rows(tile_);
    vectorised([&s, rows = corridor_] {
      for (int y = 0; y < kPaddedSide; ++y) {
        for (int x = 0; x < kPaddedSide; ++x) {
          s.open_factor[y * kPaddedSide + x] += (rows[y] >> x & 1U) != 0 ? 0 : kRefused;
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
  for (int y = -1; y < kTileSide; ++y) {
    for (int x = -1; x < kTileSide; ++x) {
      const auto bin = block.bin(x, y);
      for (const auto& [corner, direction] :
           std::span(kCellEdges).first(bin.empty() ? 0 : kCellEdges.size())) {
        const GridIndex from{x + corner.x, y + corner.y};
        const GridIndex to{from.x + kSteps[direction].x, from.y + kSteps[direction].y};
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
    ground_.steps.price(kTileNodes, true, ground_.slope_limits);
    if (steps > 1) {
      for_each_node(
          [sum, step, cost = batch.cost.data()](int i, int) { sum[i] = (step == 0 ? 0 : sum[i]) + cost[i]; });
    }
  }
  const Cost* const here = &scratch_->bound[kFirstNode];
  for_each_node([here, there = here + offset_of(kSteps[direction]),
                 cost = steps > 1 ? sum : batch.cost.data(),
                 reduced = scratch_->by_direction[direction].data(), scale = rules_.scale](int i, int node) {
    const Cost whole = scale.of_step(cost[i]);
    const Cost gain = there[node] - here[node];
    reduced[i] = whole + (gain & ((whole >> 31U) - 1));  // Only kNever has the top bit, and it gains nothing.
  });
}

void TileEdgePricer::describe_surface(const Block& block, int direction) {
  StepBatch& b = ground_.steps.batch();
  const Scratch& s = *scratch_;
  const int there = kFirstNode + offset_of(kSteps[direction]);
  for_each_node([&b, &s, there](int i, int node) {
    b.cost_factor[i] = (s.open_factor[kFirstNode + node] + s.open_factor[there + node]) / 2;
  });
  if (!all_open_) {
    for_each_node([&b, &s, direction](int i, int node) {
      b.cost_factor[i] += std::bit_cast<float>(-(s.blocked[kFirstNode + node] >> direction & 1) &
                                               std::bit_cast<std::int32_t>(kRefused));
    });
  }
  if (!block.surface_at.empty()) {
    for_each_node([&b, &s, there](int i, int node) {
      b.speed_limit_mps[i] = 2 / (s.pace[kFirstNode + node] + s.pace[there + node]);
      b.time_factor[i] = (s.time_factor[kFirstNode + node] + s.time_factor[there + node]) / 2;
    });
    for (int y = 0, from = rules_.sense == Sense::kForward ? kFirstNode : there; y < kTileSide;
         ++y, from += kPaddedSide) {
      std::copy_n(&s.type[from], kTileSide, b.type.data() + std::ptrdiff_t{y} * kTileSide);
      std::copy_n(&s.way[from], kTileSide, b.way.data() + std::ptrdiff_t{y} * kTileSide);
    }
  } else if (direction == 0 || ground_.steps.changes_going()) {
    for_each_node([&b, going = block.surfaces.front().going](int i, int) {
      b.speed_limit_mps[i] = going.speed_limit_mps;
      b.time_factor[i] = going.time_factor;
      b.type[i] = 0;
      b.way[i] = static_cast<std::uint8_t>(Way::kOffRoad);
    });
  }
}

void TileEdgePricer::measure_step(int direction, int step, int steps) {
  StepBatch& b = ground_.steps.batch();
  const auto [dx, dy] = kSteps[direction];
  const GridIndex near{step * dx, step * dy};
  const GridIndex far{near.x + dx, near.y + dy};
  const auto length_m = static_cast<float>(std::hypot(dx, dy) * ground_.grid.spacing_m() / steps);
  const float sign = rules_.sense == Sense::kForward ? 1 : -1;
  for_each_node([&b, length_m, sign, per_metre = 1 / length_m, from = heights_at(near, steps),
                 to = heights_at(far, steps)](int i, int node) {
    const float rise_m = sign * (to[node] - from[node]);
    b.length_m[i] = length_m;
    b.rise_m[i] = std::isnan(rise_m) ? 0 : rise_m;
    b.grade[i] = b.rise_m[i] * per_metre;
    b.cost_factor[i] = std::isnan(rise_m) ? kRefused : b.cost_factor[i];
  });
  if (!ground_.steps.needs_side_slope(ground_.slope_limits)) {
    return;
  }
  // A diagonal has the cell's other diagonal across it. A straight step takes the mean across its two ends.
  const bool diagonal = dx != 0 && dy != 0;
  const auto beside = [&](GridIndex end, int side) {
    return heights_at(diagonal ? GridIndex{near.x + (dx + side * dy) / 2, near.y + (dy - side * dx) / 2}
                               : GridIndex{end.x + side * dy, end.y - side * dx},
                      steps);
  };
  for_each_node([&b, factor = sign / length_m / (diagonal ? 2.0F : 4.0F), right_near = beside(near, 1),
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
  for_each_node([&b = ground_.steps.batch(), from, to, spacing_m,
                 heading = ground_.legs.heading_deg(to - from)](int i, int) {
    const double x_m = (i & (kTileSide - 1)) * spacing_m;
    const double y_m = (i >> 5) * spacing_m;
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
    const double spacing_m = ground_.grid.spacing_m();
    const PlanePoint first =
        ground_.grid.point(tile_.node(-1, -1)) + (spacing_m / steps) * PlanePoint{1.0 * part.x, 1.0 * part.y};
    ground_.relief.grid_heights(first, spacing_m, kPaddedSide, found->second);
  }
  return &found->second[kFirstNode + offset_of(whole)];
}

}  // namespace overland
