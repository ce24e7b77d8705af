#include "planner/costmap/audit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace overland {
namespace {

constexpr std::size_t kSamplesPerWindow = 12;

// `run` is all off road.
bool run_keeps_limits(std::span<const Waypoint> run, double tolerance, QueryContext& context) {
  double window_m = SearchArea::kUnbounded;
  for (std::size_t i = 0; i + 1 < run.size(); ++i) {
    window_m = std::min(window_m, slope_window_m(context.costmap.cell_size({run[i].at, run[i + 1].at})));
  }
  const double step_m = window_m / kSamplesPerWindow;
  const SlopeLimits& limits = context.slope_limits;

  // Each sample is a point of the route and, if there is a limit to check, one to either side.
  const std::size_t stride = limits.side < kRefused ? 3 : 1;
  std::vector<PlanePoint> points;
  double next_m = 0;
  for (std::size_t i = 0; i + 1 < run.size(); ++i) {
    const double segment_m = distance(run[i].at, run[i + 1].at);
    const PlanePoint heading = unit(run[i + 1].at - run[i].at);
    for (; next_m < segment_m; next_m += step_m) {
      const PlanePoint at = run[i].at + next_m * heading;
      const PlanePoint aside = (step_m / 2) * to_the_right(heading);
      const std::array sample{at, at - aside, at + aside};
      points.insert(points.end(), sample.begin(), sample.begin() + stride);
    }
    next_m -= segment_m;
  }
  std::vector<float> heights_m(points.size());
  context.elevation.heights(points, heights_m);

  const auto side_rise_m = [&](std::size_t sample) {
    const float rise_m = stride == 1 ? 0 : std::abs(heights_m[3 * sample + 2] - heights_m[3 * sample + 1]);
    return std::isnan(rise_m) ? 0 : rise_m;
  };
  double side_m = 0;
  for (std::size_t sample = 0; sample < points.size() / stride; ++sample) {
    if (sample >= kSamplesPerWindow) {
      const double rise_m = heights_m[stride * sample] - heights_m[stride * (sample - kSamplesPerWindow)];
      if (std::max({rise_m / limits.up, -rise_m / limits.down, side_m / limits.side}) >
          tolerance * window_m) {
        return false;
      }
      side_m -= side_rise_m(sample - kSamplesPerWindow);
    }
    side_m += side_rise_m(sample);
  }
  return true;
}

}  // namespace

bool keeps_slope_limits(std::span<const Waypoint> route, double tolerance, QueryContext& context) {
  for (std::size_t first = 0; first + 1 < route.size() && context.slope_limits.any(); ++first) {
    std::size_t last = first;
    while (last + 1 < route.size() && route[last].road == nullptr) {
      ++last;
    }
    if (last > first && !run_keeps_limits(route.subspan(first, last - first + 1), tolerance, context)) {
      return false;
    }
    first = last;
  }
  return true;
}

bool TurnMeter::add(std::span<const Waypoint> route) {
  for (std::size_t i = 1; i + 1 < route.size(); ++i) {
    const PlanePoint in = route[i].at - route[i - 1].at;
    if (route[i].tight_turn) {
      reset();
    } else if (!add(length(in), turn_between(in, route[i + 1].at - route[i].at))) {
      return false;
    }
  }
  return true;
}

}  // namespace overland
