#include "planner/heuristics/heuristic.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/vectorised.h"

namespace overland {
namespace {

void lower(std::span<Cost> costs, Cost by) {
  for (Cost& cost : costs.first(by > 0 ? costs.size() : 0)) {
    cost -= std::min(cost, by);
  }
}

}  // namespace

Heuristic::Heuristic(QueryContext& context, const CostScale& scale, int directions, PlanePoint goal,
                     float goal_height_m)
    : metric_(&context.steps.metric()),
      scale_(scale),
      goal_(goal),
      goal_height_m_(goal_height_m),
      easiest_(context.permissions.rules().easiest_across()),
      on_roads_(!context.roads.empty()),
      is_octile_(!on_roads_ && directions == kFan),
      spacing_m_(static_cast<float>(context.grid.spacing_m())) {
  if (on_roads_) {
    const Going along = context.permissions.rules().easiest_along();
    easiest_ = {std::max(easiest_.speed_limit_mps, along.speed_limit_mps),
                std::min(easiest_.time_factor, along.time_factor)};
  } else {
    penalty_factor_ = static_cast<float>(1 + context.permissions.mobility().cross_country_penalty);
  }
}

void Heuristic::measure(const HeuristicQuery& places, float* length_m, float* rise_m) const {
  // With eight directions and no roads, a route is grid edges, which are up to 8% longer than the straight
  // line, and then one straight access edge to the goal. That edge is under three node spacings long, so it
  // saves less than a quarter of a spacing.
  const float diagonal_extra = is_octile_ ? std::numbers::sqrt2_v<float> - 1 : 0;
  const float link_saving_m = spacing_m_ / 4;
  vectorised([=, goal_height_m = goal_height_m_] {
    for (std::size_t i = 0; i < places.x_m.size(); ++i) {
      const float x = std::abs(places.x_m[i]);
      const float y = std::abs(places.y_m[i]);
      const float rise = goal_height_m - places.height_m[i];
      length_m[i] = std::max(std::sqrt(x * x + y * y),
                             std::max(x, y) + diagonal_extra * std::min(x, y) - link_saving_m);
      rise_m[i] = std::isnan(rise) ? 0 : rise;
    }
  });
}

void Heuristic::at(const HeuristicQuery& places, std::span<Cost> costs) const {
  if (metric_ == nullptr) {
    std::ranges::fill(costs, 0);
    return;
  }
  std::array<float, kPaddedNodes> length_m;
  std::array<float, kPaddedNodes> rise_m;
  std::array<float, kPaddedNodes> estimates;
  measure(places, length_m.data(), rise_m.data());
  metric_->lower_bound({.count = costs.size(),
                        .length_m = length_m.data(),
                        .rise_m = rise_m.data(),
                        .speed_limit_mps = easiest_.speed_limit_mps,
                        .time_factor = easiest_.time_factor,
                        .roads = static_cast<std::uint8_t>(on_roads_)},
                       std::span(estimates).first(costs.size()));
  int unsound = 0;
  vectorised([&estimates, &unsound, costs, scale = scale_, factor = penalty_factor_] {
    int found = 0;
    for (std::size_t i = 0; i < costs.size(); ++i) {
      found |= static_cast<int>(!(estimates[i] >= 0));
      costs[i] = scale.of_heuristic(estimates[i] * factor);
    }
    unsound = found;
  });
  if (unsound != 0) {
    throw Failure(ErrorKind::kBadMetric,
                  "metric: gave a lower bound that is negative or NaN; give zero or more");
  }
  lower(costs, line_lowered_by_);
  if (roads_) {
    roads_->raise(places.x_m, places.y_m, costs);
  }
  lower(costs, lowered_by_);
}

std::vector<Cost> Heuristic::at(std::span<const RoadNode> road_nodes) const {
  std::vector<Cost> costs(road_nodes.size());
  std::array<float, kPaddedNodes> x_m;
  std::array<float, kPaddedNodes> y_m;
  std::array<float, kPaddedNodes> height_m;
  for (std::size_t first = 0; first < road_nodes.size(); first += kPaddedNodes) {
    const std::size_t count = std::min<std::size_t>(kPaddedNodes, road_nodes.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      x_m[i] = static_cast<float>(road_nodes[first + i].at.x - goal_.x);
      y_m[i] = static_cast<float>(road_nodes[first + i].at.y - goal_.y);
      height_m[i] = road_nodes[first + i].height_m;
    }
    at({std::span(x_m).first(count), y_m, height_m}, std::span(costs).subspan(first, count));
  }
  return costs;
}

}  // namespace overland
