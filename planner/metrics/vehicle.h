#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "overland/metric.h"
#include "planner/metrics/pace_lines.h"

namespace overland {

// Seconds at the least of three speeds: the ground's limit, and what the engine and the brakes can each hold.
class Vehicle final : public PathMetric {
 public:
  static constexpr const char* kName = "vehicle";

  explicit Vehicle(const MetricSetup& setup) {
    const double efficiency = setup.parameter("efficiency", 0.7, 0.05, 1);
    const double power_w_per_kg = setup.mobility("power_kw") / setup.mobility("mass_t");
    drive_ = {
        // With no engine to ask about, only the limits hold.
        .s_per_m_lifted =
            static_cast<float>(power_w_per_kg > 0 ? kGravityMps2 / (efficiency * power_w_per_kg) : 0),
        .s_per_m_dropped = static_cast<float>(1 / setup.parameter("max_descent_rate_mps", 1.5, 0.05, 100)),
        .road_resistance = static_cast<float>(setup.parameter("road_resistance", 0.015, 0, 1)),
        .ground_resistance = static_cast<float>(setup.parameter("ground_resistance", 0.08, 0, 1)),
        .top_speed_mps = static_cast<float>(setup.mobility("top_speed_kmh") / 3.6)};
  }

  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    price_each(cost, time_s, [steps, drive = drive_](std::size_t i) {
      const float grade = steps.grade[i];
      const float rolling = on_road(steps, i) ? drive.road_resistance : drive.ground_resistance;
      const float resistance = (rolling + grade) / std::sqrt(1 + grade * grade);  // Crr cos a + sin a.
      const float driving = std::max(resistance * drive.s_per_m_lifted, -grade * drive.s_per_m_dropped);
      const float limited = 1 / std::min(steps.speed_limit_mps[i], drive.top_speed_mps);
      const float seconds = steps.time_factor[i] * steps.length_m[i] * std::max(driving, limited);
      return Price{seconds, seconds};
    });
  }

  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    const float fastest = journeys.time_factor / std::min(journeys.speed_limit_mps, drive_.top_speed_mps);
    const float dropping = journeys.roads != 0 ? 0 : -journeys.time_factor * drive_.s_per_m_dropped;
    bound_by_lines<2>({{{fastest, 0}, {0, dropping}}}, journeys, cost);
  }

 private:
  static constexpr double kGravityMps2 = 9.80665;

  struct Drive {
    float s_per_m_lifted = 0;
    float s_per_m_dropped = 0;
    float road_resistance = 0;
    float ground_resistance = 0;
    float top_speed_mps = 0;
  };
  Drive drive_;
};

}  // namespace overland
