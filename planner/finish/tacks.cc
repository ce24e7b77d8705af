#include "planner/finish/tacks.h"

#include <array>
#include <cmath>
#include <span>

namespace overland {
namespace {

// A tack turns by more than the angle with this cosine.
constexpr double kTackCosine = 0.77;

// Two turns are worth the cost of this many turning radii, or node spacings, of level ground.
constexpr double kWorthInRadii = 2;
constexpr double kWorthInSpacings = 0.25;

// Of four corners: whether the three legs between them are a zig, a zag and a zig.
bool is_zigzag(std::span<const Corner, 4> corners) {
  std::array<PlanePoint, 3> legs;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    if (corners[i].line != nullptr) {
      return false;
    }
    legs[i] = unit(corners[i + 1].at - corners[i].at);
  }
  return cross(legs[0], legs[1]) * cross(legs[1], legs[2]) < 0 && dot(legs[0], legs[1]) < kTackCosine &&
         dot(legs[1], legs[2]) < kTackCosine;
}

}  // namespace

bool merge_tacks(Polyline& corners, double allowance, Ground& ground) {
  const double worth =
      ground.typical_step().cost *
      std::max(kWorthInSpacings,
               kWorthInRadii * ground.permissions.mobility().turning_radius_m / ground.grid.spacing_m());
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
    const std::array legs{Leg{from, to - zag}, Leg{to - zag, to}, Leg{from, from + zag}, Leg{from + zag, to}};
    const std::vector<LegPrice> prices = ground.legs.price(legs, ground.slope_limits);
    for (const std::size_t in : {0, 2}) {
      const double extra = prices[in].cost + prices[in + 1].cost - last[0].cost - last[1].cost - last[2].cost;
      if (extra <= std::min(worth, allowance) && ground.region.contains(legs[in].to) &&
          is_clear(from, legs[in].to, ground) && is_clear(legs[in].to, to, ground)) {
        allowance -= extra;
        last[0].cost = prices[in].cost;
        last[0].fresh = true;
        last[1] = {{.at = legs[in].to}, prices[in + 1].cost};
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
