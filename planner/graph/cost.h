#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace overland {

// Costs inside the search are integers, so that sums are exact and the order of adding them does not matter.
using Cost = std::uint32_t;

// No node is expanded at or past this label: the search reports an overflow instead.
constexpr Cost kCostLimit = Cost{1} << 30;

// The label of a node not yet reached, and the cost of a blocked edge. A label under the limit plus any
// passable edge stays below it, and plus a blocked edge passes it without wrapping, so relaxing needs no
// special case.
constexpr Cost kNever = 3 * kCostLimit;

// Converts between a metric's unit and the search's.
class CostScale {
 public:
  // A typical step becomes 2^14 to 2^15 units, halved `halvings` times. The factor is a power of two, so that
  // multiplying by it is exact.
  CostScale(double typical_step_cost, int halvings)
      : units_(std::ldexp(1.0F, std::clamp(kStepBits - halvings - std::ilogb(typical_step_cost), -120, 120))),
        step_bits_(kStepBits - halvings) {}

  // Rounds up, to at least 1; infinity becomes kNever. Floats that are not negative order as their bits do,
  // and working on the bits leaves the compiler no branch that would stop it vectorising.
  Cost of_step(float cost) const {
    const auto capped =
        std::min(std::bit_cast<std::int32_t>(cost * units_), std::bit_cast<std::int32_t>(0x1p30F));
    const auto units = std::max(static_cast<std::int32_t>(std::ceil(std::bit_cast<float>(capped))), 1);
    const Cost if_infinite = ((std::bit_cast<Cost>(cost) & 0x7FFF'FFFFU) + 0x80'0000U) & 0x8000'0000U;
    return static_cast<Cost>(units) | if_infinite;
  }

  // Rounds down, with a little to spare for the rounding of the floats that made it.
  static Cost with_margin(float units) {
    const auto capped =
        std::min(std::bit_cast<std::int32_t>(units * 0.99999F), std::bit_cast<std::int32_t>(0x1p29F));
    return static_cast<Cost>(
        std::max(static_cast<std::int32_t>(std::bit_cast<float>(std::max(capped, 0))) - 16, 0));
  }
  Cost of_heuristic(float cost) const { return with_margin(cost * units_); }
  Cost rounded_down(double cost) const { return static_cast<Cost>(std::min(cost * units_ * 0.9999, 0x1p29)); }

  double to_metric(Cost cost) const { return cost / static_cast<double>(units_); }

  // Labels that agree but for this many low bits share a bucket of the queue.
  int bucket_bits() const { return std::max(0, step_bits_ - 2); }

 private:
  static constexpr int kStepBits = 14;

  float units_;
  int step_bits_;
};

}  // namespace overland
