#include "planner/guide/settings.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "terrain/geo/extent_in_plane.h"
#include "terrain/report.h"

namespace overland {
namespace {

// A world gets the finest of these spacings that gives it no more than this many nodes.
constexpr std::array kSpacingsM{30.0, 45.0, 60.0, 90.0, 120.0};
constexpr double kMostNodes = 700'000;
constexpr double kWidestExtentDeg = 10;
constexpr double kRoadNodeSpacingM = 30;

}  // namespace

std::optional<QuerySettings> guide_settings(const MetricRegistry& metrics, const Permissions& permissions) {
  const Extent& extent = permissions.world().report().extent;
  if (std::max(extent.width_deg(), extent.north_deg - extent.south_deg) > kWidestExtentDeg) {
    return std::nullopt;
  }
  const Frame frame(middle_of(extent), 0);
  const PlaneBox box = box_of(extent, frame);
  const double area_m2 = (box.max.x - box.min.x) * (box.max.y - box.min.y);
  const auto* const spacing_m =
      std::ranges::find_if(kSpacingsM, [&](double m) { return area_m2 <= kMostNodes * m * m; });
  if (spacing_m == kSpacingsM.end()) {
    return std::nullopt;
  }
  return QuerySettings{&metrics,
                       permissions,
                       frame,
                       {.node_spacing_m = *spacing_m,
                        .road_node_spacing_m = kRoadNodeSpacingM,
                        .directions = 2 * kFan,
                        .finds_gaps = true,
                        .coarser_by = std::max(2.0, *spacing_m / kSpacingsM.front())},
                       {.half_width_m = std::max(box.max.x, -box.min.x) + *spacing_m,
                        .least_along_m = box.min.y - *spacing_m,
                        .most_along_m = box.max.y + *spacing_m}};
}

}  // namespace overland
