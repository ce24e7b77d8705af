#include "planner/search/joins.h"

#include <algorithm>
#include <cmath>

#include "terrain/vectorised.h"

namespace overland {
namespace {

// A post may stand on a node, and a metric is promised steps of some length.
constexpr float kShortestM = 1e-3F;

}  // namespace

// A batch holds one step of every join, and then the same steps backwards.
std::span<const float> JoinPricer::price(std::span<const Join> joins, const CellSize& cell, Sense sense) {
  const std::size_t count = joins.size();
  for (std::size_t i = 0; i < count; ++i) {
    const PlanePoint move = joins[i].to.at - joins[i].from.at;
    length_m_[i] = std::max(kShortestM, std::sqrt(static_cast<float>(dot(move, move))));
    reached_m_[i] = joins[i].from.height_m;
    costs_[2 * i] = costs_[2 * i + 1] = refused_if(static_cast<int>(joins[i].is_blocked));
  }
  const StepBatch& batch = ground_.steps.batch();
  const int steps = ground_.legs.steps_to_an_edge(cell);
  for (int step = 0; step < steps; ++step) {
    describe_surfaces(joins);
    measure_rises(joins, step, steps);
    if (ground_.steps.needs_side_slope(ground_.slope_limits)) {
      measure_side_slopes(joins, (step + 0.5) / steps, ground_.legs.sample_m(cell));
    }
    if (ground_.steps.needs_position()) {
      place(joins, step, steps);
    }
    ground_.steps.price(static_cast<int>(2 * count), true, ground_.slope_limits);
    const float* const there = &batch.cost[sense == Sense::kForward ? 0 : count];
    const float* const back = &batch.cost[sense == Sense::kForward ? count : 0];
    for (std::size_t i = 0; i < count; ++i) {
      costs_[2 * i] += there[i];
      costs_[2 * i + 1] += back[i];
    }
  }
  return std::span(costs_).first(2 * count);
}

void JoinPricer::describe_surfaces(std::span<const Join> joins) {
  StepBatch& batch = ground_.steps.batch();
  for (std::size_t there = 0, back = joins.size(); there < joins.size(); ++there, ++back) {
    const Surface& from = *joins[there].from.surface;
    const Surface& to = *joins[there].to.surface;
    const Surface mean = &from == &to ? from : Surface::between(from, to);
    batch.speed_limit_mps[there] = batch.speed_limit_mps[back] = mean.going.speed_limit_mps;
    batch.time_factor[there] = batch.time_factor[back] = mean.going.time_factor;
    batch.cost_factor[there] = batch.cost_factor[back] = mean.cost_factor;
    batch.type[there] = from.type;
    batch.type[back] = to.type;
    batch.way[there] = static_cast<std::uint8_t>(from.way);
    batch.way[back] = static_cast<std::uint8_t>(to.way);
  }
}

void JoinPricer::measure_rises(std::span<const Join> joins, int step, int steps) {
  ByJoin<float> next_m;
  if (step + 1 == steps) {
    std::ranges::transform(joins, next_m.begin(), [](const Join& join) { return join.to.height_m; });
  } else {
    ByJoin<PlanePoint> points;
    std::ranges::transform(joins, points.begin(), [fraction = (step + 1.0) / steps](const Join& join) {
      return lerp(join.from.at, join.to.at, fraction);
    });
    ground_.relief.heights(std::span(points).first(joins.size()), next_m);
  }
  vectorised([this, &batch = ground_.steps.batch(), &next_m, count = joins.size(),
              share = 1 / static_cast<float>(steps)] {
#pragma GCC ivdep
    for (std::size_t i = 0; i < count; ++i) {
      const float measured_m = next_m[i] - std::exchange(reached_m_[i], next_m[i]);
      const float rise_m = std::isnan(measured_m) || length_m_[i] == kShortestM ? 0 : measured_m;
      batch.length_m[count + i] = batch.length_m[i] = share * length_m_[i];
      batch.cost_factor[count + i] = batch.cost_factor[i] +=
          refused_if(static_cast<int>(std::isnan(measured_m)));
      batch.rise_m[count + i] = -(batch.rise_m[i] = rise_m);
      batch.grade[count + i] = -(batch.grade[i] = rise_m / batch.length_m[i]);
    }
  });
}

void JoinPricer::measure_side_slopes(std::span<const Join> joins, double fraction, double width_m) {
  const std::size_t count = joins.size();
  std::array<PlanePoint, 2 * kMostAtOnce> sides;
  for (std::size_t i = 0; i < count; ++i) {
    const PlanePoint move = joins[i].to.at - joins[i].from.at;
    const PlanePoint middle = joins[i].from.at + fraction * move;
    const PlanePoint aside = (static_cast<float>(width_m / 2) / length_m_[i]) * to_the_right(move);
    sides[i] = middle - aside;
    sides[count + i] = middle + aside;
  }
  std::array<float, 2 * kMostAtOnce> heights_m;
  ground_.relief.heights(std::span(sides).first(2 * count), heights_m);
  vectorised(
      [this, &batch = ground_.steps.batch(), &heights_m, count, per_metre = static_cast<float>(1 / width_m)] {
#pragma GCC ivdep
        for (std::size_t i = 0; i < count; ++i) {
          const float slope = (heights_m[count + i] - heights_m[i]) * per_metre;
          batch.side_slope[count + i] =
              -(batch.side_slope[i] = std::isnan(slope) || length_m_[i] == kShortestM ? 0 : slope);
        }
      });
}

void JoinPricer::place(std::span<const Join> joins, int step, int steps) {
  const auto count = static_cast<int>(joins.size());
  for (int i = 0; i < count; ++i) {
    const PlanePoint move = joins[i].to.at - joins[i].from.at;
    const PlanePoint near = joins[i].from.at + (1.0 * step / steps) * move;
    const PlanePoint far = joins[i].from.at + ((step + 1.0) / steps) * move;
    const float heading_deg = ground_.legs.heading_deg(move);
    ground_.legs.place_step(i, near, far, heading_deg);
    ground_.legs.place_step(count + i, far, near, std::fmod(heading_deg + 180, 360.0F));
  }
}

}  // namespace overland
