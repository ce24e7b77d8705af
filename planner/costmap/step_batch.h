#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "overland/metric.h"
#include "planner/costmap/grid.h"
#include "planner/costmap/rules.h"

namespace overland {

// Steps waiting for their price. See OverlandSteps for what the arrays mean.
struct alignas(64) StepBatch {
  static constexpr int kCapacity = kTileNodes;
  // Each array is one cache line longer than it need be, so that they do not all fall on the same cache sets.
  template <class T>
  using Array = std::array<T, kCapacity + 64 / sizeof(T)>;

  Array<float> length_m, rise_m, grade, speed_limit_mps, time_factor;
  Array<float> cost_factor;  // kRefused for a step that something blocks.
  Array<float> side_slope, from_x_m, from_y_m, to_x_m, to_y_m, heading_deg;
  Array<std::uint16_t> type;
  Array<std::uint8_t> way;

  Array<float> cost, time_s;

  // Sets the going, type and way of the first `count` steps.
  void fill_with_open_ground(int count, Going going);
};

// Zero or kRefused, by a mask: a choice would become a branch, and stop a loop vectorising.
inline float refused_if(int bit) {
  return std::bit_cast<float>(-bit & std::bit_cast<std::int32_t>(kRefused));
}

}  // namespace overland
