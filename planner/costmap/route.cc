#include "planner/costmap/route.h"

#include <algorithm>
#include <cmath>

namespace overland {

void stop_within(Route& route, PlanePoint centre, double radius_m) {
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    const PlaneSegment segment{route[i].at, route[i + 1].at};
    const PlanePoint nearest = lerp(segment.from, segment.to, nearest_fraction(segment, centre));
    if (distance(nearest, centre) > radius_m || is_span(route[i].road) || segment.from == segment.to) {
      continue;
    }
    const PlanePoint heading = unit(segment.to - segment.from);
    const double off_line_m = cross(heading, centre - segment.from);
    const double half_chord_m = std::sqrt(std::max(0.0, radius_m * radius_m - off_line_m * off_line_m));
    const double segment_m = distance(segment.from, segment.to);
    const double fraction =
        std::clamp((dot(heading, centre - segment.from) - half_chord_m + kTouchM) / segment_m, 0.0, 1.0);
    if (i > 0 && fraction * segment_m < kTouchM) {
      route.resize(i + 1);
      return;
    }
    route[i + 1] = {
        .at = lerp(segment.from, segment.to, fraction),
        .height_m = std::lerp(route[i].height_m, route[i + 1].height_m, static_cast<float>(fraction))};
    route.resize(i + 2);
    return;
  }
}

}  // namespace overland
