// What a route costs. This is the one header that a metric is written against.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

extern "C" {

// Short straight steps, as arrays of `count` values each.
struct OverlandSteps {
  std::size_t count;
  const float* length_m;  // Horizontal, and above zero.
  const float* rise_m;    // From the start of the step to its end.
  const float* grade;     // rise_m / length_m off road. On a road, smoothed and capped.
  // What the profile and the data make of the ground under the step.
  const float* speed_limit_mps;  // Above zero; may be infinite.
  const float* time_factor;      // 1 on the easiest ground, 2 where the going takes twice as long.
  const std::uint16_t* type;     // The road followed, else the water or land cover. 0 is open ground.
  const std::uint8_t* way;       // An overland::Way.

  // The rest is filled only for a metric that asks for it in needs().
  const float* side_slope;  // Rise over run towards the right. Zero on a road.
  const float* from_x_m;    // In the plane of the plan.
  const float* from_y_m;
  const float* to_x_m;
  const float* to_y_m;
  const float* heading_deg;     // Clockwise from north at the plane's origin, in [0, 360).
  const float* const* rasters;  // One array for each of the world's rasters. NaN where it has no value.
};

// Journeys by any route, as arrays of `count` values each.
struct OverlandJourneys {
  std::size_t count;
  const float* length_m;  // No route is shorter than this, measured horizontally.
  const float* rise_m;    // From the start of the journey to its end.
  // No step on the way has a higher speed limit or a lower time factor, and without `roads` all are off road.
  float speed_limit_mps;
  float time_factor;
  std::uint8_t roads;
};

}  // extern "C"

namespace overland {

using Steps = OverlandSteps;
using Journeys = OverlandJourneys;

enum class Way : std::uint8_t { kOffRoad = 1, kRoad, kBridge, kTunnel, kWater, kOtherPreferred };

// What a metric reads beyond the basics. Each costs planning time.
struct MetricNeeds {
  bool side_slope = false;
  bool position = false;  // Both ends and the heading.
  bool rasters = false;
  bool turns = false;  // The search calls turn_cost, and keeps a state for each way of arriving at a node.
};

// Prices movement for one request. Equal input must give equal output, whatever else is in the batch.
class PathMetric {
 public:
  virtual ~PathMetric() = default;

  virtual MetricNeeds needs() const { return {}; }

  // Fills each step's cost (zero or more; infinity refuses the step) and its duration.
  virtual void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const = 0;

  // Fills, for each journey, a cost that no route beats. Zero is always right, and slowest.
  virtual void lower_bound(const Journeys& journeys, std::span<float> cost) const = 0;

  // Of changing heading by an angle in [-180, 180], positive to the right. Zero or more; infinity refuses.
  virtual float turn_cost(float /*angle_deg*/) const { return 0; }
};

}  // namespace overland
