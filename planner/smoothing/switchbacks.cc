#include "planner/smoothing/switchbacks.h"

#include <array>
#include <cmath>
#include <span>

#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// A switchback turns by more than the angle with this cosine.
constexpr double kSwitchbackCosine = 0.77;

// Two turns are worth the cost of this many turning radii, or node spacings, of level ground.
constexpr double kWorthInRadii = 2;
constexpr double kWorthInSpacings = 0.25;

// Of four corners: whether the three segments between them are a zig, a zag and a zig.
bool is_zigzag(std::span<const Corner, 4> corners) {
  std::array<PlanePoint, 3> segments;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (corners[i].road != nullptr) {
      return false;
    }
    segments[i] = unit(corners[i + 1].at - corners[i].at);
  }
  return cross(segments[0], segments[1]) * cross(segments[1], segments[2]) < 0 &&
         dot(segments[0], segments[1]) < kSwitchbackCosine &&
         dot(segments[1], segments[2]) < kSwitchbackCosine;
}

}  // namespace

bool merge_switchbacks(Polyline& corners, double allowance, QueryContext& context) {
  const double worth =
      context.segments.typical_step().cost *
      std::max(kWorthInSpacings,
               kWorthInRadii * context.permissions.mobility().turning_radius_m / context.grid.spacing_m());
  Polyline merged;
  for (const Corner& next : corners) {
    merged.push_back(next);
    if (merged.size() < 4 || !is_zigzag(std::span(merged).last<4>())) {
      continue;
    }
    const auto last = std::span(merged).last<4>();
    const PlanePoint zag = last[2].at - last[1].at;
    const PlanePoint from = last[0].at;
    const PlanePoint to = last[3].at;
    const std::array segments{RouteSegment{from, to - zag}, RouteSegment{to - zag, to},
                              RouteSegment{from, from + zag}, RouteSegment{from + zag, to}};
    const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
    for (const std::size_t in : {0, 2}) {
      const double extra = prices[in].cost + prices[in + 1].cost - last[0].cost - last[1].cost - last[2].cost;
      if (extra <= std::min(worth, allowance) && context.area.contains(segments[in].to) &&
          is_passable(context, {from, segments[in].to}) && is_passable(context, {segments[in].to, to})) {
        allowance -= extra;
        last[0].cost = prices[in].cost;
        last[0].fresh = true;
        last[1] = {{.at = segments[in].to}, prices[in + 1].cost};
        last[2] = last[3];
        merged.pop_back();
        break;
      }
    }
  }
  std::swap(corners, merged);
  return corners.size() < merged.size();
}

}  // namespace overland
