#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/buffer_pool.h"
#include "overland/metric.h"
#include "planner/costmap/grid.h"
#include "planner/costmap/permissions.h"
#include "planner/costmap/slope_sampler.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// The one place where a metric is asked for prices, so that every stage agrees on them.
class StepPricer {
 public:
  // The references must outlive this.
  StepPricer(const Permissions& permissions, std::unique_ptr<PathMetric> metric, ElevationSampler& elevation);

  StepBatch& batch() { return *batch_; }
  const PathMetric& metric() const { return *metric_; }

  // Which of the optional arrays a caller must fill.
  bool needs_side_slope(const SlopeLimits& limits) const {
    return needs_.side_slope || limits.side < kRefused;
  }
  bool needs_position() const { return needs_.position || !rasters_.empty(); }

  // Whether price() overwrites speed limits, time factors and cost factors.
  bool changes_going() const { return !permissions_.rules().priced_rasters().empty(); }

  // Fills in the cost and time of the first `count` steps. Limits and rasters apply only `off_road`, so a
  // batch is all on roads or all off them. Throws Failure if the metric gives a negative or NaN price.
  void price(int count, bool off_road, const SlopeLimits& limits);

  // The cost of turning by an angle in radians, positive to the left. Throws Failure as price() does.
  float turn_cost(double angle) const;
  bool charges_turns() const { return needs_.turns; }

  std::uint64_t steps_priced() const { return steps_priced_; }

 private:
  void read_rasters(int count, bool off_road);
  [[noreturn]] void report_bad_price(int count) const;

  const Permissions& permissions_;
  std::unique_ptr<PathMetric> metric_;
  ElevationSampler& elevation_;
  MetricNeeds needs_;
  Pooled<StepBatch> batch_;
  std::vector<std::vector<float>> rasters_;
  std::vector<const float*> raster_arrays_;
  std::uint64_t steps_priced_ = 0;
};

}  // namespace overland
