#include "planner/search/joins.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "terrain/vectorised.h"

namespace overland {

// A batch holds the next step of every walk, and then the same steps backwards.
std::span<const float> JoinPricer::price(std::span<const Join> joins, const CellSize& cell, Sense sense) {
  const double width_m = ground_.legs.sample_m(cell);
  std::array<Walk, kMostAtOnce> room;
  std::size_t count = 0;
  for (std::size_t i = 0; i < joins.size(); ++i) {
    costs_[2 * i] = costs_[2 * i + 1] = refused_if(static_cast<int>(joins[i].is_blocked));
    room[count] = begin(joins[i], static_cast<int>(i), cell, width_m);
    count += static_cast<std::size_t>(!joins[i].is_blocked && room[count].step_m >= kShortestLegM);
  }
  const StepBatch& batch = ground_.steps.batch();
  while (count > 0) {
    const std::span<Walk> walks = std::span(room).first(std::exchange(count, 0));
    describe_surfaces(joins, walks);
    measure_rises(joins, walks);
    if (ground_.steps.needs_side_slope(ground_.slope_limits)) {
      measure_side_slopes(walks, width_m);
    }
    if (ground_.steps.needs_position()) {
      place(walks);
    }
    ground_.steps.price(static_cast<int>(2 * walks.size()), true, ground_.slope_limits);
    const float* const there = &batch.cost[sense == Sense::kForward ? 0 : walks.size()];
    const float* const back = &batch.cost[sense == Sense::kForward ? walks.size() : 0];
    for (std::size_t i = 0; i < walks.size(); ++i) {
      Walk walk = walks[i];
      float* const costs = &costs_[std::size_t{2} * walk.join];
      costs[0] += there[i];
      costs[1] += back[i];
      walk.at = walk.at + walk.step;
      --walk.steps_left;
      room[count] = walk;
      count += static_cast<std::size_t>(walk.steps_left > 0 && std::min(costs[0], costs[1]) < kRefused);
    }
  }
  return std::span(costs_).first(2 * joins.size());
}

JoinPricer::Walk JoinPricer::begin(const Join& join, int number, const CellSize& cell, double width_m) {
  const PlanePoint move = join.to.at - join.from.at;
  const int steps = std::min(kMostStepsToAnEdge, ground_.legs.step_count(move, cell));
  const float length_m = std::sqrt(static_cast<float>(dot(move, move)));
  return {.at = join.from.at,
          .step = (1.0 / steps) * move,
          .aside = (static_cast<float>(width_m / 2) / length_m) * to_the_right(move),
          .height_m = join.from.height_m,
          .step_m = length_m / static_cast<float>(steps),
          .steps_left = steps,
          .join = number};
}

void JoinPricer::describe_surfaces(std::span<const Join> joins, std::span<const Walk> walks) {
  StepBatch& batch = ground_.steps.batch();
  for (std::size_t there = 0, back = walks.size(); there < walks.size(); ++there, ++back) {
    const Surface& from = *joins[walks[there].join].from.surface;
    const Surface& to = *joins[walks[there].join].to.surface;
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

// Also brings each walk's height to the end of its step.
void JoinPricer::measure_rises(std::span<const Join> joins, std::span<Walk> walks) {
  std::array<PlanePoint, kMostAtOnce> points;
  std::size_t unknown = 0;
  for (const Walk& walk : walks) {
    points[unknown] = walk.at + walk.step;
    unknown += static_cast<std::size_t>(walk.steps_left > 1);
  }
  std::array<float, kMostAtOnce> read_m;
  ground_.relief.heights(std::span(points).first(unknown), read_m);
  const float* next_read_m = read_m.data();
  StepBatch& batch = ground_.steps.batch();
  for (std::size_t there = 0, back = walks.size(); there < walks.size(); ++there, ++back) {
    Walk& walk = walks[there];
    const float next_m = *(walk.steps_left > 1 ? next_read_m++ : &joins[walk.join].to.height_m);
    const float rise_m = next_m - std::exchange(walk.height_m, next_m);
    batch.length_m[there] = batch.length_m[back] = walk.step_m;
    batch.cost_factor[back] = batch.cost_factor[there] += refused_if(static_cast<int>(std::isnan(rise_m)));
    batch.rise_m[back] = -(batch.rise_m[there] = std::isnan(rise_m) ? 0 : rise_m);
    batch.grade[back] = -(batch.grade[there] = batch.rise_m[there] / walk.step_m);
  }
}

void JoinPricer::measure_side_slopes(std::span<const Walk> walks, double width_m) {
  const std::size_t count = walks.size();
  std::array<PlanePoint, 2 * kMostAtOnce> sides;
  for (std::size_t i = 0; i < count; ++i) {
    const PlanePoint middle = walks[i].at + 0.5 * walks[i].step;
    sides[i] = middle - walks[i].aside;
    sides[count + i] = middle + walks[i].aside;
  }
  std::array<float, 2 * kMostAtOnce> heights_m;
  ground_.relief.heights(std::span(sides).first(2 * count), heights_m);
  vectorised(
      [&batch = ground_.steps.batch(), &heights_m, count, per_metre = static_cast<float>(1 / width_m)] {
#pragma GCC ivdep
        for (std::size_t i = 0; i < count; ++i) {
          const float slope = (heights_m[count + i] - heights_m[i]) * per_metre;
          batch.side_slope[count + i] = -(batch.side_slope[i] = std::isnan(slope) ? 0 : slope);
        }
      });
}

void JoinPricer::place(std::span<const Walk> walks) {
  const auto count = static_cast<int>(walks.size());
  for (int i = 0; i < count; ++i) {
    const Walk& walk = walks[i];
    const float heading_deg = ground_.legs.heading_deg(walk.step);
    ground_.legs.place_step(i, walk.at, walk.at + walk.step, heading_deg);
    ground_.legs.place_step(count + i, walk.at + walk.step, walk.at, std::fmod(heading_deg + 180, 360.0F));
  }
}

}  // namespace overland
