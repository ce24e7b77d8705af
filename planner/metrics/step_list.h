#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "overland/metric.h"
#include "terrain/geo/plane.h"

namespace overland {

// Steps with every field filled, for trying a metric outside a plan.
class StepList {
 public:
  struct Step {
    PlanePoint from;
    PlanePoint to{0, 1};
    float rise_m = 0;
    float grade = 0;
    float side_slope = 0;
    float speed_limit_mps = kRefused;
    float time_factor = 1;
    std::uint16_t type = 0;
    Way way = Way::kOffRoad;
    float raster_value = 0;  // Of every raster.
  };

  explicit StepList(std::size_t raster_count = 0) : rasters_(raster_count) {}

  void add(const Step& step);
  std::size_t size() const { return length_m_.size(); }

  // From `first` on, at most `count` of them. Good until the next call.
  Steps view(std::size_t first = 0, std::size_t count = SIZE_MAX);
  std::vector<Price> prices(const PathMetric& metric, std::size_t first = 0, std::size_t count = SIZE_MAX);

 private:
  std::vector<float> length_m_, rise_m_, grade_, speed_limit_mps_, time_factor_, side_slope_;
  std::vector<float> from_x_m_, from_y_m_, to_x_m_, to_y_m_, heading_deg_, raster_value_;
  std::vector<std::uint16_t> type_;
  std::vector<std::uint8_t> way_;
  std::vector<const float*> rasters_;
};

}  // namespace overland
