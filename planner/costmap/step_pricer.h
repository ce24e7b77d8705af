#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/buffer_pool.h"
#include "overland/metric.h"
#include "planner/costmap/grid.h"
#include "planner/costmap/permissions.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// As rise over run. Infinite where there is no limit.
struct SlopeLimits {
  float up = kRefused;
  float down = kRefused;
  float side = kRefused;

  static SlopeLimits of(const Mobility& mobility);
  bool any() const { return up < kRefused || down < kRefused || side < kRefused; }
};

// Steps waiting for their price. See OverlandSteps for what the arrays mean.
struct alignas(64) StepBatch {
  static constexpr int kCapacity = kTileNodes;
  // A line more than they need, so that the arrays do not all fall on the same sets of the cache.
  template <class T>
  using Array = std::array<T, kCapacity + 64 / sizeof(T)>;

  Array<float> length_m, rise_m, grade, speed_limit_mps, time_factor;
  Array<float> cost_factor;  // kRefused for a step that something blocks.
  Array<float> side_slope, from_x_m, from_y_m, to_x_m, to_y_m, heading_deg;
  Array<std::uint16_t> type;
  Array<std::uint8_t> way;

  Array<float> cost, time_s;

  // Sets the going, type and way of the first `count` steps.
  void fill_with_open_ground(int count, Going going);
};

// Zero or kRefused, by a mask: a choice would become a branch, and stop a loop vectorising.
inline float refused_if(int bit) {
  return std::bit_cast<float>(-bit & std::bit_cast<std::int32_t>(kRefused));
}

// The one place where a metric is asked for prices, so that every stage agrees on them.
class StepPricer {
 public:
  // The references must outlive this.
  StepPricer(const World& world, const Permissions& permissions, const PathMetric& metric,
             ElevationSampler& elevation);

  StepBatch& batch() { return *batch_; }
  const PathMetric& metric() const { return metric_; }

  // Which of the optional arrays a caller must fill.
  bool needs_side_slope(const SlopeLimits& limits) const {
    return needs_.side_slope || limits.side < kRefused;
  }
  bool needs_position() const { return needs_.position || !rasters_.empty(); }

  // Whether price() overwrites speed limits, time factors and cost factors.
  bool changes_going() const { return !permissions_.rules().rasters().empty(); }

  // Fills in the cost and time of the first `count` steps. Limits and rasters apply only `off_road`, so a
  // batch is all on lines or all off them. Throws Failure if the metric gives a negative or NaN price.
  void price(int count, bool off_road, const SlopeLimits& limits);

  // Of turning by an angle in radians, positive to the left. Throws Failure likewise.
  float turn_cost(double angle) const;
  bool charges_turns() const { return needs_.turns; }

  std::uint64_t steps_priced() const { return steps_priced_; }

 private:
  void read_rasters(int count, bool off_road);
  [[noreturn]] void report_bad_price(int count) const;

  const Permissions& permissions_;
  const PathMetric& metric_;
  ElevationSampler& elevation_;
  MetricNeeds needs_;
  Pooled<StepBatch> batch_;
  std::vector<std::vector<float>> rasters_;
  std::vector<const float*> raster_arrays_;
  std::uint64_t steps_priced_ = 0;
};

}  // namespace overland
