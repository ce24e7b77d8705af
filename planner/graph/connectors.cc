#include "planner/graph/connectors.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "planner/validation/path_validator.h"

namespace overland {

// A batch holds the next step of every connector being walked, and then the same steps backwards.
std::span<const float> ConnectorPricer::price(std::span<const Connector> connectors, const CellSize& cell,
                                              SearchDirection search_direction) {
  const double width_m = context_.slopes.width_m(cell);
  std::array<Walk, kMostAtOnce> room;
  std::size_t count = 0;
  for (std::size_t i = 0; i < connectors.size(); ++i) {
    const PlaneSegment there{connectors[i].from.at, connectors[i].to.at};
    const std::size_t forward = search_direction == SearchDirection::kForward ? 0 : 1;
    costs_[2 * i + forward] = hides_a_slope(context_, there) ? kRefused : connectors[i].penalty;
    costs_[2 * i + 1 - forward] =
        hides_a_slope(context_, {there.to, there.from}) ? kRefused : connectors[i].penalty;
    room[count] = begin(connectors[i], static_cast<int>(i), cell, width_m);
    count +=
        static_cast<std::size_t>(connectors[i].penalty < kRefused && room[count].step_m >= kShortestSegmentM);
  }
  const StepBatch& batch = context_.steps.batch();
  while (count > 0) {
    const std::span<Walk> walks = std::span(room).first(std::exchange(count, 0));
    describe_surfaces(connectors, walks);
    measure_rises(connectors, walks);
    if (context_.steps.needs_side_slope(context_.slopes.limits())) {
      measure_side_slopes(walks);
    }
    if (context_.steps.needs_position()) {
      place(walks);
    }
    context_.steps.price(static_cast<int>(2 * walks.size()), true, context_.slopes.limits());
    const float* const there = &batch.cost[search_direction == SearchDirection::kForward ? 0 : walks.size()];
    const float* const back = &batch.cost[search_direction == SearchDirection::kForward ? walks.size() : 0];
    for (std::size_t i = 0; i < walks.size(); ++i) {
      Walk walk = walks[i];
      float* const costs = &costs_[std::size_t{2} * walk.connector];
      costs[0] += there[i];
      costs[1] += back[i];
      walk.at = walk.at + walk.step;
      --walk.steps_left;
      room[count] = walk;
      count += static_cast<std::size_t>(walk.steps_left > 0 && std::min(costs[0], costs[1]) < kRefused);
    }
  }
  return std::span(costs_).first(2 * connectors.size());
}

ConnectorPricer::Walk ConnectorPricer::begin(const Connector& connector, int number, const CellSize& cell,
                                             double width_m) {
  const PlanePoint move = connector.to.at - connector.from.at;
  const int steps = std::min(kMostStepsToAnEdge, context_.slopes.step_count(move, cell));
  const float length_m = std::sqrt(static_cast<float>(dot(move, move)));
  return {.at = connector.from.at,
          .step = (1.0 / steps) * move,
          .aside = (static_cast<float>(width_m / 2) / length_m) * to_the_right(move),
          .height_m = connector.from.height_m,
          .step_m = length_m / static_cast<float>(steps),
          .steps_left = steps,
          .connector = number};
}

void ConnectorPricer::describe_surfaces(std::span<const Connector> connectors, std::span<const Walk> walks) {
  StepBatch& batch = context_.steps.batch();
  for (std::size_t there = 0, back = walks.size(); there < walks.size(); ++there, ++back) {
    const Surface& from = *connectors[walks[there].connector].from.surface;
    const Surface& to = *connectors[walks[there].connector].to.surface;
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
void ConnectorPricer::measure_rises(std::span<const Connector> connectors, std::span<Walk> walks) {
  std::array<PlanePoint, kMostAtOnce> points;
  std::size_t unknown = 0;
  for (const Walk& walk : walks) {
    points[unknown] = walk.at + walk.step;
    unknown += static_cast<std::size_t>(walk.steps_left > 1);
  }
  std::array<float, kMostAtOnce> read_m;
  context_.elevation.heights(std::span(points).first(unknown), read_m);
  const float* next_read_m = read_m.data();
  StepBatch& batch = context_.steps.batch();
  for (std::size_t there = 0, back = walks.size(); there < walks.size(); ++there, ++back) {
    Walk& walk = walks[there];
    const float next_m = *(walk.steps_left > 1 ? next_read_m++ : &connectors[walk.connector].to.height_m);
    const float rise_m = next_m - std::exchange(walk.height_m, next_m);
    batch.length_m[there] = batch.length_m[back] = walk.step_m;
    SlopeSampler::set_rise(batch, static_cast<int>(there), rise_m, 1 / walk.step_m);
    SlopeSampler::set_rise(batch, static_cast<int>(back), -rise_m, 1 / walk.step_m);
  }
}

void ConnectorPricer::measure_side_slopes(std::span<const Walk> walks) {
  const std::size_t count = walks.size();
  std::array<PlanePoint, 2 * kMostAtOnce> sides;
  for (std::size_t i = 0; i < count; ++i) {
    const PlanePoint middle = walks[i].at + 0.5 * walks[i].step;
    sides[2 * i] = middle - walks[i].aside;
    sides[2 * i + 1] = middle + walks[i].aside;
  }
  auto& slopes = context_.steps.batch().side_slope;
  context_.slopes.side_slopes(std::span(sides).first(2 * count), slopes);
  std::transform(slopes.begin(), slopes.begin() + count, slopes.begin() + count, std::negate());
}

void ConnectorPricer::place(std::span<const Walk> walks) {
  const auto count = static_cast<int>(walks.size());
  for (int i = 0; i < count; ++i) {
    const Walk& walk = walks[i];
    const float heading_deg = context_.segments.heading_deg(walk.step);
    context_.segments.place_step(i, walk.at, walk.at + walk.step, heading_deg);
    context_.segments.place_step(count + i, walk.at + walk.step, walk.at,
                                 std::fmod(heading_deg + 180, 360.0F));
  }
}

}  // namespace overland
