#include "planner/metrics/step_list.h"

#include <algorithm>
#include <cmath>

#include "terrain/geo/coordinates.h"

namespace overland {

void StepList::add(const Step& step) {
  const PlanePoint move = step.to - step.from;
  length_m_.push_back(static_cast<float>(length(move)));
  rise_m_.push_back(step.rise_m);
  grade_.push_back(step.grade);
  speed_limit_mps_.push_back(step.speed_limit_mps);
  time_factor_.push_back(step.time_factor);
  side_slope_.push_back(step.side_slope);
  from_x_m_.push_back(static_cast<float>(step.from.x));
  from_y_m_.push_back(static_cast<float>(step.from.y));
  to_x_m_.push_back(static_cast<float>(step.to.x));
  to_y_m_.push_back(static_cast<float>(step.to.y));
  heading_deg_.push_back(
      std::fmod(static_cast<float>(std::atan2(move.x, move.y) / kRadiansPerDegree + 360), 360.0F));
  raster_value_.push_back(step.raster_value);
  type_.push_back(step.type);
  way_.push_back(static_cast<std::uint8_t>(step.way));
}

Steps StepList::view(std::size_t first, std::size_t count) {
  std::ranges::fill(rasters_, raster_value_.data() + first);
  return {.count = std::min(count, size() - first),
          .length_m = length_m_.data() + first,
          .rise_m = rise_m_.data() + first,
          .grade = grade_.data() + first,
          .speed_limit_mps = speed_limit_mps_.data() + first,
          .time_factor = time_factor_.data() + first,
          .type = type_.data() + first,
          .way = way_.data() + first,
          .side_slope = side_slope_.data() + first,
          .from_x_m = from_x_m_.data() + first,
          .from_y_m = from_y_m_.data() + first,
          .to_x_m = to_x_m_.data() + first,
          .to_y_m = to_y_m_.data() + first,
          .heading_deg = heading_deg_.data() + first,
          .rasters = rasters_.data()};
}

std::vector<Price> StepList::prices(const PathMetric& metric, std::size_t first, std::size_t count) {
  const Steps steps = view(first, count);
  // An answer that the metric forgets to write shows as NaN.
  std::vector<float> cost(steps.count, NAN);
  std::vector<float> time_s(steps.count, NAN);
  metric.price(steps, cost, time_s);
  std::vector<Price> answers(steps.count);
  for (std::size_t i = 0; i < steps.count; ++i) {
    answers[i] = {cost[i], time_s[i]};
  }
  return answers;
}

}  // namespace overland
