#include <overland/metric.h>

namespace {

// Charges `toll` a metre, and promises that no route costs less than one. With a lower toll, it is at fault.
class Toll final : public overland::PathMetric {
 public:
  static constexpr const char* kName = "toll";

  explicit Toll(const overland::MetricSetup& setup)
      : toll_(static_cast<float>(setup.parameter("toll", 1, -10, 10))) {}

  void price(const overland::Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    for (std::size_t i = 0; i < steps.count; ++i) {
      cost[i] = toll_ * steps.length_m[i];
      time_s[i] = steps.length_m[i];
    }
  }

  void lower_bound(const overland::Journeys& journeys, std::span<float> cost) const override {
    for (std::size_t i = 0; i < journeys.count; ++i) {
      cost[i] = journeys.length_m[i];
    }
  }

 private:
  float toll_;
};

}  // namespace

OVERLAND_EXPORT_METRICS(Toll)
