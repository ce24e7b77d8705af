#include "planner/trajectory/exposure.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

constexpr double kLongestStepM = 4;

// Each step counts as its middle does.
double seen_m(const Station& from, const Station& to, const Sight& sight) {
  const double length_m = distance(from.surface, to.surface);
  const int steps = 1 + static_cast<int>(length_m / kLongestStepM);
  int seen = 0;
  for (int step = 0; step < steps && from.way != Way::kTunnel; ++step) {
    const double share = (step + 0.5) / steps;
    seen += static_cast<int>(sight.sees(from.surface + share * (to.surface - from.surface),
                                        from.height_m + share * (to.height_m - from.height_m)));
  }
  return length_m * seen / steps;
}

}  // namespace

void mark_exposure(std::span<const std::vector<Station>> legs, double height_offset_m, const Sight& sight,
                   const Control& control, Path& path) {
  if (sight.watches().empty()) {
    return;
  }
  double exposed_m = 0;
  for (const std::vector<Station>& leg : legs) {
    for (std::size_t i = 1; i < leg.size(); ++i) {
      throw_if_stopped(control);
      exposed_m += seen_m(leg[i - 1], leg[i], sight);
    }
  }
  path.exposed_m = std::min(exposed_m, path.length_m);
  for (PathPoint& point : path.points) {
    point.exposed = point.way != Way::kTunnel &&
                    sight.sees(to_surface(point.geodetic), point.geodetic.height_m - height_offset_m);
  }
}

}  // namespace overland
