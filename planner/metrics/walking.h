// The models of travel on foot. docs/metrics.md gives their formulas and sources.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "overland/metric.h"
#include "planner/metrics/pace_lines.h"

namespace overland {

// Seconds by GRASS r.walk's formula. It is linear in the rise, so a road's noisy heights do it no harm.
class Langmuir final : public PathMetric {
 public:
  static constexpr const char* kName = "langmuir";

  explicit Langmuir(const MetricSetup& /*setup*/) {}

  static float time_s(const Steps& steps, std::size_t i) {
    const float length_m = steps.length_m[i];
    const float rise_m = steps.rise_m[i];
    const float downhill = rise_m < kSteepGrade * length_m ? -kDescentSPerM : kDescentSPerM;
    const float walking_s = kFlatSPerM * length_m + (rise_m >= 0 ? kAscentSPerM : downhill) * rise_m;
    return steps.time_factor[i] * std::max(walking_s, length_m / steps.speed_limit_mps[i]);
  }

  void price(const Steps& steps, std::span<float> cost, std::span<float> times_s) const override {
    price_each(cost, times_s, [steps](std::size_t i) {
      const float seconds = time_s(steps, i);
      return Price{seconds, seconds};
    });
  }

  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    const float k = journeys.time_factor;
    const float fastest = std::max(kFastestSPerM, 1 / journeys.speed_limit_mps);
    bound_by_lines<4>({{{k * kFlatSPerM, k * kAscentSPerM},
                        {k * kFlatSPerM, k * kDescentSPerM},
                        {k * fastest, 0},
                        {0, k * kFastestSPerM / kSteepGrade}}},
                      journeys, cost);
  }

 private:
  static constexpr float kFlatSPerM = 0.72F;
  static constexpr float kAscentSPerM = 6;
  static constexpr float kDescentSPerM = 1.9998F;
  static constexpr float kSteepGrade = -0.2125F;
  static constexpr float kFastestSPerM = kFlatSPerM + kDescentSPerM * kSteepGrade;
};

// Seconds by a model that gives one pace (seconds a metre) on paths and a slower one off them. These grow so
// fast with the grade that they read a road's smoothed one.
template <class Model>
class Hiking final : public PathMetric {
 public:
  static constexpr const char* kName = Model::kName;

  explicit Hiking(const MetricSetup& /*setup*/) {}

  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    price_each(cost, time_s, [steps](std::size_t i) {
      const bool on_path = on_road(steps, i);
      const float factor = steps.time_factor[i];
      const float walking =
          Model::pace(steps.grade[i], on_path) * (on_path ? factor : beyond_off_path(factor));
      const float seconds = steps.length_m[i] * std::max(walking, factor / steps.speed_limit_mps[i]);
      return Price{seconds, seconds};
    });
  }

  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    const float factor = journeys.time_factor;
    const float limited = factor / journeys.speed_limit_mps;
    if (journeys.roads != 0) {  // A road's grade says nothing of its rise.
      const float fastest = std::min(factor * Model::kFastestOnPath,
                                     beyond_off_path(factor) * Model::kOffPathLines[0].per_length);
      return bound_by_lines<1>({{{std::max(fastest, limited), 0}}}, journeys, cost);
    }
    auto lines = Model::kOffPathLines;
    for (PaceLine& line : lines) {
      line = {line.per_length * beyond_off_path(factor), line.per_rise * beyond_off_path(factor)};
    }
    lines[0].per_length = std::max(lines[0].per_length, limited);
    bound_by_lines(lines, journeys, cost);
  }

 private:
  // The off-path pace already allows for rough ground, so a time factor counts only beyond that.
  static float beyond_off_path(float time_factor) {
    return std::max(1.0F, time_factor * (1 / Model::kOffPathFactor));
  }
};

struct ToblerModel {
  static constexpr const char* kName = "tobler";
  static constexpr float kOffPathFactor = 1 / 0.6F;
  static constexpr float kFastestOnPath = 0.6F;

  static float pace(float grade, bool on_path) {
    return (on_path ? kFastestOnPath : 1.0F) * portable_exp(3.5F * std::abs(grade + 0.05F));
  }

  // The least pace, then tangents, rounded down, at grades of -0.29, -0.15, -0.05, 0, 0.08, 0.17 and 0.29.
  static constexpr std::array<PaceLine, 8> kOffPathLines{{{0.9999F, 0.0F},
                                                          {0.0018F, -7.98F},
                                                          {0.6735F, -4.97F},
                                                          {0.8249F, -3.5F},
                                                          {1.1912F, 4.17F},
                                                          {1.1345F, 5.52F},
                                                          {0.8745F, 7.56F},
                                                          {0.0009F, 11.33F}}};
};

struct IrmischerClarkeModel {
  static constexpr const char* kName = "irmischer_clarke";
  static constexpr float kOffPathFactor = 1.408F;  // On level ground.
  static constexpr float kFastestOnPath = 1 / 1.11F;

  // The published speed never falls below 0.11 m/s, which would race up a wall. These limits on vertical
  // speed bite only beyond a grade of 180%.
  static constexpr float kAscentSPerM = 5;
  static constexpr float kDescentSPerM = 3.6F;

  static float pace(float grade, bool on_path) {
    const float from_best = 100 * grade + (on_path ? 5.0F : 2.0F);
    const float speed_mps =
        0.11F + (on_path ? 1.0F : 0.67F) * portable_exp(from_best * from_best * (-1.0F / 1800));
    return std::max(1 / speed_mps, std::max(kAscentSPerM * grade, -kDescentSPerM * grade));
  }

  // The least pace, then for each slope the highest line that stays under the pace, rounded down.
  static constexpr std::array<PaceLine, 8> kOffPathLines{{{1.282F, 0.0F},
                                                          {0.0F, -3.6F},
                                                          {1.0859F, -2.0F},
                                                          {1.24F, -0.8F},
                                                          {1.272F, 0.8F},
                                                          {1.1659F, 2.0F},
                                                          {0.9269F, 3.4F},
                                                          {0.0F, 5.0F}}};
};

using Tobler = Hiking<ToblerModel>;
using IrmischerClarke = Hiking<IrmischerClarkeModel>;

// Joules by Pandolf's equation. The walker keeps a steady speed until that would take more power than they
// can sustain, and then goes as fast as that power allows.
class Pandolf final : public PathMetric {
 public:
  static constexpr const char* kName = "pandolf";

  explicit Pandolf(const MetricSetup& setup) {
    const double body_kg = setup.parameter("body_kg", 80, 10, 300);
    const double load_kg = setup.parameter("load_kg", 20, 0, 300);
    const double speed_mps = setup.parameter("speed_mps", 1.34, 0.1, 5);
    const double most_w = setup.parameter("max_power_w", 550, 100, 10'000);
    const double total_kg = body_kg + load_kg;
    const double standing_w = 1.5 * body_kg + 2 * total_kg * (load_kg / body_kg) * (load_kg / body_kg);
    effort_ = {.standing_w = static_cast<float>(standing_w),
               .spare_w = static_cast<float>(std::max(most_w - standing_w, kLeastSpareShare * most_w)),
               .total_kg = static_cast<float>(total_kg),
               .speed_mps = static_cast<float>(speed_mps)};
  }

  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    price_each(cost, time_s, [steps, effort = effort_](std::size_t i) {
      const float kg =
          effort.total_kg * std::max(steps.time_factor[i], on_road(steps, i) ? 1.0F : kOffRoadTerrain);
      // The power to move is kg (1.5 V^2 + 35 V grade), and this is the V at which it is all that is spare.
      const float climbing = kClimbing * std::max(steps.grade[i], 0.0F);
      const float spare = effort.spare_w / kg;
      const float sustained_mps =
          2 * spare / (climbing + std::sqrt(climbing * climbing + 4 * kWalking * spare));
      const float speed_mps = std::min({effort.speed_mps, steps.speed_limit_mps[i], sustained_mps});
      const float seconds = steps.length_m[i] / speed_mps;
      const float moving_j =
          kg * (kWalking * speed_mps * steps.length_m[i] + kClimbing * std::max(steps.rise_m[i], 0.0F));
      return Price{effort.standing_w * seconds + moving_j, seconds};
    });
  }

  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    const float kg =
        effort_.total_kg * std::max(journeys.time_factor, journeys.roads != 0 ? 1.0F : kOffRoadTerrain);
    const float cheapest_mps = std::min(
        {effort_.speed_mps, journeys.speed_limit_mps, std::sqrt(effort_.standing_w / (kWalking * kg))});
    const float level = effort_.standing_w / cheapest_mps + kWalking * kg * cheapest_mps;
    bound_by_lines<2>({{{level, 0}, {level, kClimbing * kg}}}, journeys, cost);
  }

 private:
  static constexpr float kOffRoadTerrain = 1.1F;  // Dirt or grass.
  static constexpr float kWalking = 1.5F;
  static constexpr float kClimbing = 35;
  // Even a load that takes all of a walker's power to stand under leaves this share of it for moving.
  static constexpr double kLeastSpareShare = 0.1;

  struct Effort {
    float standing_w = 0;
    float spare_w = 0;
    float total_kg = 0;
    float speed_mps = 0;
  };
  Effort effort_;
};

}  // namespace overland
