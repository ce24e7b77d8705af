#include "planner/metrics/conformance.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "planner/metrics/step_list.h"

namespace overland {
namespace {

constexpr int kJourneys = 4000;
constexpr double kReachM = 15'000;
constexpr double kRounding = 1e-4;  // By how much a bound may pass a cost, as a share of it.
constexpr std::array kSpeedLimitsMps{kRefused, kRefused, 35.0F, 8.0F, 1.5F, 0.4F};
constexpr std::array kTimeFactors{1.0F, 1.0F, 1.0F, 1.25F, 2.0F, 5.0F};
constexpr std::array kRasterValues{0.0F, 1.0F, 0.3F, 7.0F, 255.0F, NAN};
constexpr std::array kSteepestGrades{0.0, 0.1, 0.3, 0.3, 1.0, 10.0};

struct Journey {
  float length_m = 0;
  float rise_m = 0;
  float speed_limit_mps = 0;
  float time_factor = kRefused;
  bool roads = false;
};

std::string describe(const Steps& step) {
  return fmt::format(
      "a step of {:.4g} m {} that rises {:.4g} m (grade {:.4g}, speed limit {:.4g} m/s, time factor {:.4g}, "
      "type {}) from ({:.0f}, {:.0f})",
      *step.length_m, on_road(step, 0) ? "on a road" : "off road", *step.rise_m, *step.grade,
      *step.speed_limit_mps, *step.time_factor, *step.type, *step.from_x_m, *step.from_y_m);
}

bool same_bits(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

// Runs a metric through seeded cases, and keeps the first example of each kind of fault.
class Trial {
 public:
  Trial(const PathMetric& metric, const World& world) : metric_(metric), world_(world) {}

  std::vector<std::string> run() {
    try {
      for (int i = 0; i < kJourneys; ++i) {
        try_journey(i);
      }
      try_turns();
    } catch (const Failure& failure) {
      faults_.emplace("thrown", failure.what());
    }
    std::vector<std::string> sentences;
    sentences.reserve(faults_.size());
    for (const auto& [kind, sentence] : faults_) {
      sentences.push_back(sentence);
    }
    return sentences;
  }

 private:
  double uniform(double min, double max) {
    return min + (max - min) * std::ldexp(static_cast<double>(random_()), -32);
  }

  template <class Values>
  auto one_of(const Values& values) {
    return values[random_() % values.size()];
  }

  StepList::Step random_ground(bool roads) {
    const auto way = roads ? static_cast<Way>(1 + random_() % 6)
                           : one_of(std::array{Way::kOffRoad, Way::kOffRoad, Way::kWater});
    const auto grade = static_cast<float>(one_of(kSteepestGrades) * uniform(-1, 1));
    return {.grade = grade,
            .side_slope = static_cast<float>(one_of(kSteepestGrades) * uniform(-1, 1)),
            .speed_limit_mps = one_of(kSpeedLimitsMps),
            .time_factor = one_of(kTimeFactors),
            .type = static_cast<std::uint16_t>(random_() % world_.features().type_names().size()),
            .way = way,
            .raster_value = one_of(kRasterValues)};
  }

  // Bounds are tightest, and so most often wrong, on even ground: most journeys keep to one kind.
  Journey lay_steps(int index, StepList& steps) {
    Journey journey{.roads = index % 2 == 1};
    StepList::Step step = random_ground(journey.roads);
    PlanePoint at{uniform(-kReachM, kReachM), uniform(-kReachM, kReachM)};
    for (int count = index % 16 == 0 ? 75 : 1 + index % 5; count > 0; --count) {
      step = index % 3 == 0 ? random_ground(journey.roads) : step;
      const double length_m = std::exp(uniform(std::log(0.05), std::log(300)));
      const double heading = uniform(0, 2 * std::numbers::pi);
      step.from = at;
      step.to = at = at + length_m * PlanePoint{std::sin(heading), std::cos(heading)};
      step.rise_m = static_cast<float>(step.grade * length_m);
      StepList::Step seen = step;
      if (step.way == Way::kRoad || step.way == Way::kBridge || step.way == Way::kTunnel) {
        seen.grade = std::clamp(step.grade / 2, -0.15F, 0.15F);
        seen.side_slope = 0;
      }
      steps.add(seen);
      journey.length_m += static_cast<float>(length_m);
      journey.rise_m += step.rise_m;
      journey.speed_limit_mps = std::max(journey.speed_limit_mps, step.speed_limit_mps);
      journey.time_factor = std::min(journey.time_factor, step.time_factor);
    }
    return journey;
  }

  void try_journey(int index) {
    StepList steps(world_.raster_names().size());
    Journey journey = lay_steps(index, steps);
    const std::vector<Price> prices = steps.prices(metric_);
    double cost = 0;
    for (std::size_t i = 0; i < prices.size(); ++i) {
      check_price(steps, i, prices[i]);
      cost += prices[i].cost;
    }
    check_bound(journey, cost, steps);
    // The planner seldom knows the best ground, or how far round the route goes.
    journey = {.length_m = journey.length_m * static_cast<float>(uniform(0, 1)),
               .rise_m = journey.rise_m,
               .speed_limit_mps = kRefused,
               .time_factor = 1,
               .roads = true};
    check_bound(journey, cost, steps);
  }

  void check_price(StepList& steps, std::size_t i, Price price) {
    const auto note = [&](const char* kind, const std::string& what, const char* mend) {
      if (!faults_.contains(kind)) {
        faults_.emplace(kind, fmt::format("{} for {}; {}", what, describe(steps.view(i, 1)), mend));
      }
    };
    if (std::isnan(price.cost)) {
      note("cost nan", "the cost is NaN",
           "write every cost, and allow for NaN raster values and infinite speed limits");
    } else if (price.cost < 0) {
      note("cost negative", fmt::format("the cost is negative ({:.6g})", price.cost), "give zero or more");
    } else if (price.cost != kRefused && (price.time_s < 0 || !std::isfinite(price.time_s))) {
      note("time", fmt::format("the time is {:.6g} s", price.time_s), "give a finite time, zero or more");
    }
    const Price alone = steps.prices(metric_, i, 1).front();
    if (!std::isnan(price.cost) &&
        !(same_bits(alone.cost, price.cost) && same_bits(alone.time_s, price.time_s))) {
      note("unsteady",
           fmt::format("the cost and time are {} and {} s in a batch but {} and {} s alone", price.cost,
                       price.time_s, alone.cost, alone.time_s),
           "keep no state between steps, and compile with -ffp-contract=off and without -ffast-math");
    }
  }

  void check_bound(const Journey& journey, double cost, StepList& steps) {
    float bound = NAN;
    metric_.lower_bound({.count = 1,
                         .length_m = &journey.length_m,
                         .rise_m = &journey.rise_m,
                         .speed_limit_mps = journey.speed_limit_mps,
                         .time_factor = journey.time_factor,
                         .roads = journey.roads},
                        {&bound, 1});
    const bool over = cost >= 0 && bound > cost * (1 + kRounding);
    const char* kind = over ? "bound over" : "bound invalid";
    if ((bound >= 0 && !over) || faults_.contains(kind)) {
      return;
    }
    const std::string asked =
        fmt::format("a journey of {:.4g} m that rises {:.4g} m", journey.length_m, journey.rise_m);
    faults_.emplace(
        kind,
        over ? fmt::format(
                   "the lower bound overestimates: it is {:.6g} for {}, but {} step(s) make that journey for "
                   "{:.6g}, beginning with {}; lower it, or routes will not be the cheapest",
                   bound, asked, steps.size(), cost, describe(steps.view(0, 1)))
             : fmt::format("the lower bound is {:.6g} for {}; give zero or more", bound, asked));
  }

  void try_turns() {
    for (int angle_deg = -180; angle_deg <= 180; ++angle_deg) {
      const float cost = metric_.turn_cost(static_cast<float>(angle_deg));
      if (!(cost >= 0)) {
        faults_.emplace("turn invalid",
                        fmt::format("a turn of {} degrees costs {:.6g}; give zero or more", angle_deg, cost));
      } else if (cost > 0 && !metric_.needs().turns) {
        faults_.emplace("turn unseen",
                        "turns have a cost that the search will not see; set `turns` in needs()");
      }
    }
  }

  const PathMetric& metric_;
  const World& world_;
  std::mt19937 random_{1};
  std::map<std::string, std::string> faults_;
};

}  // namespace

Expected<std::vector<std::string>> check_metric(const MetricRegistry& registry, const World& world,
                                                const Mover& mover, Geodetic origin) {
  const Frame frame(origin, 0);
  return registry.make(mover.metric, {world, frame, mover.mobility, mover.metric_parameters})
      .map([&](const std::unique_ptr<PathMetric>& metric) { return Trial(*metric, world).run(); });
}

}  // namespace overland
