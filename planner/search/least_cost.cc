#include "planner/search/least_cost.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace overland {
namespace {

constexpr float kYardstickM = 1000;

// What the metric's bound gives for a kilometre that falls, is level, and rises.
std::array<float, 3> bounds_by_rise(const PathMetric& metric, const Going& going, bool roads) {
  constexpr std::array kLengthsM{kYardstickM, kYardstickM, kYardstickM};
  constexpr std::array kRisesM{-1.0F, 0.0F, 1.0F};
  std::array<float, 3> costs{};
  metric.lower_bound({.count = costs.size(),
                      .length_m = kLengthsM.data(),
                      .rise_m = kRisesM.data(),
                      .speed_limit_mps = going.speed_limit_mps,
                      .time_factor = going.time_factor,
                      .roads = static_cast<std::uint8_t>(roads)},
                     costs);
  return costs;
}

// A metric's bound is convex in the rise, so if it is least on the level nearby, it is least there of all.
double least_cost_per_m(const PathMetric& metric, const Going& going, bool roads) {
  const auto [falling, level, rising] = bounds_by_rise(metric, going, roads);
  return std::isfinite(level) && level <= falling && level <= rising ? std::max(0.0F, level) / kYardstickM
                                                                     : 0;
}

}  // namespace

double least_cost_per_m_along(Ground& ground, const Going& going) {
  return least_cost_per_m(*ground.metric, going, true);
}

double least_cost_per_m_off_road(Ground& ground) {
  return least_cost_per_m(*ground.metric, ground.permissions.rules().easiest_across(), false) *
         (1 + ground.permissions.mobility().cross_country_penalty);
}

}  // namespace overland
