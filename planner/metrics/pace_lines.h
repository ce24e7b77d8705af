#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "overland/metric.h"

namespace overland {

// A cost that is linear in length and rise. If no single step costs less, whatever its grade, then neither
// does any journey, since lengths and rises add up. `per_length` must not be negative: a route may be longer.
struct PaceLine {
  float per_length = 0;
  float per_rise = 0;
};

// Bounds each journey by the greatest of the lines.
template <std::size_t kCount>
void bound_by_lines(const std::array<PaceLine, kCount> lines, const Journeys journeys,
                    std::span<float> cost) {
  for (std::size_t i = 0; i < cost.size(); ++i) {
    float bound = 0;
#pragma GCC unroll 16
    for (const PaceLine line : lines) {
      bound = std::max(bound, line.per_length * journeys.length_m[i] + line.per_rise * journeys.rise_m[i]);
    }
    cost[i] = bound;
  }
}

}  // namespace overland
