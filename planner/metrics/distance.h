#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "overland/metric.h"
#include "planner/metrics/vehicle.h"
#include "planner/metrics/walking.h"

namespace overland {

// Horizontal metres. The shortest route still takes time: a vehicle's, or with no engine a walker's.
class Distance final : public PathMetric {
 public:
  static constexpr const char* kName = "distance";

  explicit Distance(const MetricSetup& setup) {
    if (setup.mobility("power_kw") > 0) {
      vehicle_.emplace(setup);
    }
  }

  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    if (vehicle_) {
      vehicle_->price(steps, cost, time_s);
      std::copy_n(steps.length_m, steps.count, cost.begin());
      return;
    }
    price_each(cost, time_s,
               [steps](std::size_t i) { return Price{steps.length_m[i], Langmuir::time_s(steps, i)}; });
  }

  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    std::copy_n(journeys.length_m, journeys.count, cost.begin());
  }

 private:
  std::optional<Vehicle> vehicle_;
};

}  // namespace overland
