#pragma once

#include <overland/metric.h>

#include <algorithm>
#include <cmath>

// Seconds of travel, which count for more near a threat, and a charge for each turn.
class Threat final : public overland::PathMetric {
 public:
  static constexpr const char* kName = "threat";

  explicit Threat(const overland::MetricSetup& setup) {
    const auto threat = setup.to_plane({.latitude_deg = setup.parameter("latitude_deg", 0, -90, 90),
                                        .longitude_deg = setup.parameter("longitude_deg", 0, -180, 180)});
    const double range_m = setup.parameter("range_m", 500, 1, 100'000);
    danger_ = {.x_m = static_cast<float>(threat.x_m),
               .y_m = static_cast<float>(threat.y_m),
               .fading_per_m2 = static_cast<float>(1 / (range_m * range_m)),
               .weight = static_cast<float>(setup.parameter("weight", 10, 0, 1000))};
    top_speed_mps_ = static_cast<float>(setup.mobility("top_speed_kmh") / 3.6);
    turn_s_per_deg_ = static_cast<float>(setup.parameter("right_angle_s", 5, 0, 3600) / 90);
  }

  overland::MetricNeeds needs() const override { return {.position = true, .turns = turn_s_per_deg_ > 0}; }

  void price(const overland::Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    overland::price_each(cost, time_s, [steps, danger = danger_, top_mps = top_speed_mps_](std::size_t i) {
      const float x_m = (steps.from_x_m[i] + steps.to_x_m[i]) / 2 - danger.x_m;
      const float y_m = (steps.from_y_m[i] + steps.to_y_m[i]) / 2 - danger.y_m;
      const float exposure = overland::portable_exp(-(x_m * x_m + y_m * y_m) * danger.fading_per_m2);
      const float seconds =
          steps.time_factor[i] * steps.length_m[i] / std::min(top_mps, steps.speed_limit_mps[i]);
      return overland::Price{.cost = seconds * (1 + danger.weight * exposure), .time_s = seconds};
    });
  }

  // Flat out, unseen, and with no turn.
  void lower_bound(const overland::Journeys& journeys, std::span<float> cost) const override {
    const float s_per_m = journeys.time_factor / std::min(top_speed_mps_, journeys.speed_limit_mps);
    for (std::size_t i = 0; i < journeys.count; ++i) {
      cost[i] = s_per_m * journeys.length_m[i];
    }
  }

  float turn_cost(float angle_deg) const override { return turn_s_per_deg_ * std::abs(angle_deg); }

 private:
  struct Danger {
    float x_m = 0;
    float y_m = 0;
    float fading_per_m2 = 0;
    float weight = 0;
  };

  Danger danger_;
  float top_speed_mps_ = 0;
  float turn_s_per_deg_ = 0;
};
