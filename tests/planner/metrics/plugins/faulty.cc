// Metrics with the mistakes that authors make.
#include <overland/metric.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace {

class Faulty final : public overland::PathMetric {
 public:
  static constexpr const char* kName = "faulty";

  explicit Faulty(const overland::MetricSetup& setup)
      : cost_per_m_(number(setup, "cost_per_m", 1)),
        cost_per_rise_(number(setup, "cost_per_rise", 0)),
        time_per_m_(number(setup, "time_per_m", 1)),
        bound_per_m_(number(setup, "bound_per_m", 0)),
        turn_cost_(number(setup, "turn_cost", 0)),
        root_of_(number(setup, "root_of", 0)),
        cost_per_index_(number(setup, "cost_per_index", 0)),
        throws_(number(setup, "throws", 0)) {
    if (throws_ == 1) {
      throw std::runtime_error("no licence");
    }
  }

  void price(const overland::Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    if (throws_ == 2) {
      throw std::runtime_error("out of cheese");
    }
    for (std::size_t i = 0; i < steps.count; ++i) {
      cost[i] = cost_per_m_ * steps.length_m[i] + cost_per_rise_ * steps.rise_m[i] + std::sqrt(root_of_) +
                cost_per_index_ * static_cast<float>(i);
      time_s[i] = time_per_m_ * steps.length_m[i];
    }
  }

  void lower_bound(const overland::Journeys& journeys, std::span<float> cost) const override {
    std::transform(journeys.length_m, journeys.length_m + journeys.count, cost.begin(),
                   [this](float length_m) { return bound_per_m_ * length_m; });
  }

  float turn_cost(float /*angle_deg*/) const override { return turn_cost_; }

 private:
  static float number(const overland::MetricSetup& setup, const char* name, double fallback) {
    return static_cast<float>(setup.parameter(name, fallback, -100, 100));
  }

  float cost_per_m_, cost_per_rise_, time_per_m_, bound_per_m_, turn_cost_, root_of_, cost_per_index_,
      throws_;
};

class Misspelt final : public overland::PathMetric {
 public:
  static constexpr const char* kName = "misspelt";

  explicit Misspelt(const overland::MetricSetup& setup) { setup.mobility("weight_t"); }
  void price(const overland::Steps& /*steps*/, std::span<float> /*cost*/,
             std::span<float> /*time_s*/) const override {}
  void lower_bound(const overland::Journeys& /*journeys*/, std::span<float> /*cost*/) const override {}
};

}  // namespace

OVERLAND_EXPORT_METRICS(Faulty, Misspelt)
