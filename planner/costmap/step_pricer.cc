#include "planner/costmap/step_pricer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/vectorised.h"

namespace overland {
namespace {

// Applies the cost factors and the slope limits in one pass. Returns false if a price was negative or NaN.
template <bool kWithLimits>
bool settle_costs(StepBatch& batch, int count, float penalty_factor, SlopeLimits limits) {
  int unsound = 0;
  vectorised([&batch, &unsound, count, penalty_factor, limits] {
    constexpr auto kRefusedBits = std::bit_cast<std::uint32_t>(kRefused);
    int found = 0;
    for (int i = 0; i < count; ++i) {
      const float cost = batch.cost[i];
      found |= static_cast<int>(!(cost >= 0)) |
               (static_cast<int>(cost < kRefused) & static_cast<int>(!(batch.time_s[i] >= 0)));
      // With no limit on side slope its array is stale, which is harmless: nothing exceeds infinity.
      const int steep = !kWithLimits ? 0
                                     : static_cast<int>(batch.grade[i] > limits.up) |
                                           static_cast<int>(-batch.grade[i] > limits.down) |
                                           static_cast<int>(std::abs(batch.side_slope[i]) > limits.side);
      // A free step that is blocked gives NaN, whose bits lie above infinity's.
      const auto bits = std::bit_cast<std::uint32_t>(std::abs(cost * batch.cost_factor[i] * penalty_factor));
      batch.cost[i] = std::bit_cast<float>(std::min(bits | static_cast<std::uint32_t>(-steep), kRefusedBits));
    }
    unsound = found;
  });
  return unsound == 0;
}

}  // namespace

void StepBatch::fill_with_open_ground(int count, Going going) {
  vectorised([this, count, going] {
    std::fill_n(speed_limit_mps.begin(), count, going.speed_limit_mps);
    std::fill_n(time_factor.begin(), count, going.time_factor);
  });
  std::fill_n(type.begin(), count, 0);
  std::fill_n(way.begin(), count, static_cast<std::uint8_t>(Way::kOffRoad));
}

StepPricer::StepPricer(const Permissions& permissions, std::unique_ptr<PathMetric> metric,
                       ElevationSampler& elevation)
    : permissions_(permissions), metric_(std::move(metric)), elevation_(elevation), needs_(metric_->needs()) {
  if (needs_.rasters || changes_going()) {
    rasters_.resize(permissions.world().raster_names().size(), std::vector<float>(StepBatch::kCapacity));
    for (const auto& values : rasters_) {
      raster_arrays_.push_back(values.data());
    }
  }
}

void StepPricer::price(int count, bool off_road, const SlopeLimits& limits) {
  StepBatch& b = *batch_;
  const auto size = static_cast<std::size_t>(count);
  if (!rasters_.empty()) {
    read_rasters(count, off_road);
  }
  const Steps steps{.count = size,
                    .length_m = b.length_m.data(),
                    .rise_m = b.rise_m.data(),
                    .grade = b.grade.data(),
                    .speed_limit_mps = b.speed_limit_mps.data(),
                    .time_factor = b.time_factor.data(),
                    .type = b.type.data(),
                    .way = b.way.data(),
                    .side_slope = b.side_slope.data(),
                    .from_x_m = b.from_x_m.data(),
                    .from_y_m = b.from_y_m.data(),
                    .to_x_m = b.to_x_m.data(),
                    .to_y_m = b.to_y_m.data(),
                    .heading_deg = b.heading_deg.data(),
                    .rasters = raster_arrays_.data()};
  const auto ask_metric = [&] {
    metric_->price(steps, std::span(b.cost).first(size), std::span(b.time_s).first(size));
  };
  ask_metric();
  steps_priced_ += size;
  const double penalty = off_road ? permissions_.mobility().cross_country_penalty : 0;
  const auto settle = off_road && limits.any() ? settle_costs<true> : settle_costs<false>;
  if (!settle(b, count, static_cast<float>(1 + penalty), limits)) {
    ask_metric();
    report_bad_price(count);
  }
  if (permissions_.objective() != Objective::kMetricCost) {
    const auto& measure = permissions_.objective() == Objective::kTime ? b.time_s : b.length_m;
    for (int i = 0; i < count; ++i) {
      b.cost[i] = b.cost[i] < kRefused ? measure[i] : kRefused;
    }
  }
}

void StepPricer::read_rasters(int count, bool off_road) {
  StepBatch& b = *batch_;
  const auto size = static_cast<std::size_t>(count);
  std::vector<PlanePoint> middles(size);
  for (int i = 0; i < count; ++i) {
    middles[i] = lerp(PlanePoint{b.from_x_m[i], b.from_y_m[i]}, PlanePoint{b.to_x_m[i], b.to_y_m[i]}, 0.5);
  }
  const auto mapped = permissions_.rules().priced_rasters();
  for (std::size_t raster = 0; raster < rasters_.size(); ++raster) {
    const bool applies = off_road && std::ranges::find(mapped, raster) != mapped.end();
    const auto values = std::span(rasters_[raster]).first(size);
    if (applies || needs_.rasters) {
      elevation_.raster_values(raster, middles, values);
    }
    if (applies) {
      permissions_.rules().apply_raster(raster, values, std::span(b.speed_limit_mps).first(size),
                                        std::span(b.time_factor).first(size),
                                        std::span(b.cost_factor).first(size));
    }
  }
}

void StepPricer::report_bad_price(int count) const {
  const StepBatch& b = *batch_;
  int i = 0;
  while (i + 1 < count && b.cost[i] >= 0 && (b.time_s[i] >= 0 || b.cost[i] == kRefused)) {
    ++i;
  }
  throw Failure(
      ErrorKind::kBadMetric,
      fmt::format("metric: gave a cost of {} and a time of {} s for a step of {:.1f} m that rises {:.1f} m; "
                  "neither may be negative or NaN",
                  b.cost[i], b.time_s[i], b.length_m[i], b.rise_m[i]));
}

float StepPricer::turn_cost(double angle) const {
  const auto angle_deg = static_cast<float>(-angle / kRadiansPerDegree);
  const float cost = metric_->turn_cost(angle_deg);
  if (!(cost >= 0)) {
    throw Failure(
        ErrorKind::kBadMetric,
        fmt::format("metric: gave a cost of {} for a turn of {:.0f} degrees; it may not be negative or NaN",
                    cost, angle_deg));
  }
  return cost;
}

}  // namespace overland
