#include "terrain/elevation/page.h"

#include <array>

namespace overland {
namespace {

constexpr std::array<int, 4> kCorners{0, 1, kPageStride, kPageStride + 1};

// A point this small a part of a cell beyond the edge is on it.
constexpr float kEdgeTolerance = 1e-4F;

float interpolate(const float* cell, const Spot& spot) {
  return bilinear(cell[0], cell[1], cell[kPageStride], cell[kPageStride + 1], spot.across, spot.down);
}

bool reaches_ground(const float* cell, const Spot& spot) {
  for (const int down : {0, 1}) {
    for (const int across : {0, 1}) {
      const float away = std::max(std::abs(spot.across - static_cast<float>(across)),
                                  std::abs(spot.down - static_cast<float>(down)));
      const int corner = down * kPageStride + across;
      if (away <= 0.5F + kEdgeTolerance &&
          is_ground(cell + corner, 1 - 2 * across, (1 - 2 * down) * kPageStride)) {
        return true;
      }
    }
  }
  return false;
}

// Leaving out absent cells holds the edge's height through the outer half cell, with no step at a corner.
float interpolate_at_edge(const float* cell, const Spot& spot) {
  const std::array<double, 4> shares{(1.0 - spot.across) * (1.0 - spot.down), spot.across * (1.0 - spot.down),
                                     (1.0 - spot.across) * spot.down, 1.0 * spot.across * spot.down};
  double sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < kCorners.size(); ++i) {
    if (is_absent(cell[kCorners[i]])) {
      continue;
    }
    sum += shares[i] * cell[kCorners[i]];
    total += shares[i];
  }
  return static_cast<float>(sum / total);
}

}  // namespace

bool is_ground(const float* cell, int step_across, int step_down) {
  const auto clear = [&](int across, int down) {
    return !is_void(cell[across]) && !is_void(cell[down]) && !is_void(cell[across + down]);
  };
  return !std::isnan(*cell) && clear(step_across, step_down) &&
         clear(is_absent(cell[step_across]) ? -step_across : step_across,
               is_absent(cell[step_down]) ? -step_down : step_down);
}

const std::shared_ptr<const SheetPage>& SheetPage::nowhere() {
  static const auto page = std::make_shared<const SheetPage>(
      SheetPage{.values = std::vector<float>(std::size_t{kPageStride} * kPageStride, kAbsentCell)});
  return page;
}

LayerSample SheetPage::sample(const Spot& spot) const {
  const float* cell = values.data() + spot.offset();
  float height_m = interpolate(cell, spot);
  if (std::isnan(height_m)) {
    if (!has_absent || !reaches_ground(cell, spot)) {
      return {};
    }
    height_m = interpolate_at_edge(cell, spot);
  }
  if (weights.empty()) {
    return {height_m, 1};
  }
  // Never quite zero, so that there is ground wherever the outline says so.
  return {height_m, std::clamp(interpolate(weights.data() + spot.offset(), spot), 1e-9F, 1.0F)};
}

float SheetPage::nearest(const Spot& spot) const {
  return values[spot.offset() + (spot.down < 0.5F ? 0 : kPageStride) + (spot.across < 0.5F ? 0 : 1)];
}

bool SheetPage::is_at_edge(const Spot& spot) const {
  if (!has_absent) {
    return false;
  }
  const auto absent =
      std::ranges::count_if(kCorners, [&](int i) { return is_absent(values[spot.offset() + i]); });
  return absent > 0 && absent < 4;
}

std::size_t SheetPage::bytes() const {
  return sizeof(SheetPage) + (values.capacity() + weights.capacity()) * sizeof(float) +
         outline.capacity() * sizeof(OutlineSegment);
}

}  // namespace overland
