#include "planner/units/pace.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "planner/trajectory/speed_limits.h"
#include "planner/units/formation.h"

namespace overland {
namespace {

constexpr double kVehicleGapM = 50;
constexpr double kWalkerGapM = 5;
constexpr double kCatchUp = 1.25;
constexpr double kLeastClosedGapM = 3;
constexpr double kEasyMps2 = 1.5;  // For members with no limit of their own, such as people.

// A tenth under the speed that can be held on the best quarter of the route, which leaves room to catch up.
double steady_rate_mps(const Course& route, const Mobility& mobility) {
  std::vector<std::pair<double, double>> speeds_and_lengths;
  for (std::size_t i = 0; i < route.last(); ++i) {
    speeds_and_lengths.emplace_back(cruise_speed_mps(route, i, mobility), route.length_m(i));
  }
  std::ranges::sort(speeds_and_lengths, std::greater());
  double covered_m = 0;
  for (const auto& [speed_mps, length_m] : speeds_and_lengths) {
    covered_m += length_m;
    if (covered_m >= route.distance_m.back() / 4) {
      return 0.9 * speed_mps;
    }
  }
  return mobility.top_speed_kmh * kMpsPerKmh;
}

}  // namespace

double gap_of(const Unit& unit, const Mobility& weakest) {
  return unit.gap_m.value_or(weakest.pedestrian ? kWalkerGapM : kVehicleGapM);
}

double least_gap_m(const Unit& unit, const Mobility& weakest) {
  constexpr double kRoomToBend = 1.1;
  const double aside = slot_of(unit.formation, 1, 1).right_m;
  return aside > 0 && unit.members.size() > 1
             ? std::ceil(kRoomToBend * keep_apart_m(weakest.length_m) / aside)
             : 0;
}

Pace::Pace(const Unit& unit, const Mobility& weakest, const Course& route)
    : acceleration_mps2(weakest.max_acceleration_mps2 > 0 ? weakest.max_acceleration_mps2 : kEasyMps2),
      braking_mps2(weakest.max_braking_mps2 > 0 ? weakest.max_braking_mps2 : kEasyMps2),
      gap_m(gap_of(unit, weakest)),
      closed_gap_m(std::max(gap_m / 2, std::min(gap_m, kLeastClosedGapM))) {
  const double most_kmh = unit.catch_up_speed_kmh.value_or(kCatchUp * kFastestKmh);
  rate_mps = unit.speed_kmh ? std::min(*unit.speed_kmh, weakest.top_speed_kmh) * kMpsPerKmh
                            : std::min(steady_rate_mps(route, weakest), most_kmh / kCatchUp * kMpsPerKmh);
  catch_up_mps = unit.catch_up_speed_kmh ? most_kmh * kMpsPerKmh : kCatchUp * rate_mps;
  for (const Member& member : unit.members) {
    lengths_m.push_back(member.mover.mobility.length_m);
  }
}

double Pace::spacing_m(std::size_t member, double at_gap_m) const {
  const auto [shorter_m, longer_m] = std::minmax(lengths_m[member - 1], lengths_m[member]);
  return std::max((shorter_m + longer_m) / 2 + at_gap_m, keep_apart_m(longer_m));
}

double Pace::depth_m(double at_gap_m) const {
  double depth_m = 0;
  for (std::size_t member = 1; member < lengths_m.size(); ++member) {
    depth_m += spacing_m(member, at_gap_m);
  }
  return depth_m;
}

}  // namespace overland
