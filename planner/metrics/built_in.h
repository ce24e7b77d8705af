#pragma once

#include <memory>
#include <span>

#include "base/vectorised.h"
#include "overland/metric.h"
#include "planner/metrics/host.h"
#include "planner/metrics/registry.h"

namespace overland {

// Compiles into the program a metric that is written just as a plug-in's is.
template <class Metric>
class BuiltIn final : public PathMetric {
 public:
  explicit BuiltIn(const MetricContext& context)
      : host_(Metric::kName, context), metric_(MetricSetup(host_.calls())) {}

  // A MetricRegistry::Factory.
  static Expected<std::unique_ptr<PathMetric>> make(const MetricContext& context) {
    auto metric = std::make_unique<BuiltIn>(context);
    if (const auto accepted = metric->host_.verdict(); !accepted) {
      return tl::unexpected(accepted.error());
    }
    return std::unique_ptr<PathMetric>(std::move(metric));
  }

  MetricNeeds needs() const override { return metric_.needs(); }
  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    vectorised([&] { metric_.price(steps, cost.first(steps.count), time_s.first(steps.count)); });
  }
  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    vectorised([&] { metric_.lower_bound(journeys, cost.first(journeys.count)); });
  }
  float turn_cost(float angle_deg) const override { return metric_.turn_cost(angle_deg); }

 private:
  MetricHost host_;
  Metric metric_;
};

}  // namespace overland
