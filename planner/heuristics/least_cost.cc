#include "planner/heuristics/least_cost.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace overland {
namespace {

constexpr float kYardstickM = 1000;

// Level first, and then grades from a thousandth to ten, up and down.
constexpr auto kRisesM = [] {
  std::array<float, 43> rises_m{};
  float rise_m = 1;
  for (std::size_t i = 1; i < rises_m.size(); i += 2, rise_m *= 1.6F) {
    rises_m[i] = rise_m;
    rises_m[i + 1] = -rise_m;
  }
  return rises_m;
}();

double least_cost_per_m(const PathMetric& metric, const Going& going, bool roads) {
  std::array<float, kRisesM.size()> lengths_m;
  lengths_m.fill(kYardstickM);
  std::array<float, kRisesM.size()> costs{};
  metric.lower_bound({.count = costs.size(),
                      .length_m = lengths_m.data(),
                      .rise_m = kRisesM.data(),
                      .speed_limit_mps = going.speed_limit_mps,
                      .time_factor = going.time_factor,
                      .roads = static_cast<std::uint8_t>(roads)},
                     costs);
  const float level = costs.front();
  const bool is_least = std::ranges::all_of(costs, [level](float cost) { return cost >= level; });
  return is_least && std::isfinite(level) ? std::max(0.0F, level) / kYardstickM : 0;
}

}  // namespace

double least_cost_per_m_along(QueryContext& context, const Going& going) {
  return least_cost_per_m(context.steps.metric(), going, true);
}

double least_cost_per_m_off_road(QueryContext& context) {
  return least_cost_per_m(context.steps.metric(), context.permissions.rules().easiest_across(), false) *
         (1 + context.permissions.mobility().cross_country_penalty);
}

}  // namespace overland
