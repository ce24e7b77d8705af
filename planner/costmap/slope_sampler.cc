#include "planner/costmap/slope_sampler.h"

#include "base/vectorised.h"

namespace overland {
namespace {

constexpr double kNoLimitPercent = 1000;
constexpr float kMostAtAPoint = 1.5F;  // Times a limit.

float slope_limit(double percent) {
  // Heights are floats, so a slope exactly at the limit reads a hair either side of it.
  constexpr double kRounding = 1e-4;
  return percent >= kNoLimitPercent ? kRefused : static_cast<float>(percent / 100 + kRounding);
}

}  // namespace

SlopeLimits SlopeLimits::at_a_point() const {
  // The fall line may be as steep as any ground that the mover can cross at some heading.
  const float gentlest = std::min(up, down);
  const float fall_line = 1.2F * std::hypot(gentlest, std::min(side, 2 * gentlest));
  return {.up = std::max(kMostAtAPoint * up, fall_line),
          .down = std::max(kMostAtAPoint * down, fall_line),
          .side = kMostAtAPoint * side};
}

SlopeSampler::SlopeSampler(ElevationSampler& elevation, const Mobility& mobility,
                           const Resolution& resolution)
    : elevation_(elevation),
      // A coarse search on thinned roads has steps so long that a side slope means nothing. Measuring it
      // would also triple the number of heights read.
      limits_{.up = slope_limit(mobility.max_grade_up_percent),
              .down = slope_limit(mobility.max_grade_down_percent),
              .side = resolution.thins_roads ? kRefused : slope_limit(mobility.max_side_slope_percent)},
      spacing_m_(Grid(resolution.node_spacing_m).spacing_m()),
      coarser_by_(resolution.coarser_by) {}

void SlopeSampler::side_slopes(std::span<const PlanePoint> pairs, std::span<float> slopes) {
  heights_m_.resize(std::max(heights_m_.size(), pairs.size()));
  elevation_.heights(pairs, heights_m_);
  vectorised([pairs, slopes, heights_m = heights_m_.data()] {
#pragma GCC ivdep
    for (std::size_t i = 0; i < pairs.size() / 2; ++i) {
      const PlanePoint across = pairs[2 * i + 1] - pairs[2 * i];
      slopes[i] = side_slope(heights_m[2 * i], heights_m[2 * i + 1],
                             1 / std::sqrt(static_cast<float>(dot(across, across))));
    }
  });
}

}  // namespace overland
