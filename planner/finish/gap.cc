#include "planner/finish/gap.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

std::vector<PlanePoint> headings_at_end(const std::optional<PlanePoint>& asked, PlanePoint natural) {
  if (asked) {
    return {*asked};
  }
  std::vector<PlanePoint> headings;
  for (const double degrees : {0, 20, -20, 45, -45, 80, -80, 125, -125, 180}) {
    headings.push_back(rotated(natural, degrees * kRadiansPerDegree));
  }
  return headings;
}

}  // namespace

double turning_across(const Gap& gap, const Guide& guide) {
  const std::size_t first = guide.leg_at(gap.from.along_m);
  const std::size_t last = guide.leg_at(gap.to.along_m);
  double turning = std::abs(turn_between(gap.from_headings.front(), guide.heading(first))) +
                   std::abs(turn_between(guide.heading(last), gap.to_headings.front()));
  for (std::size_t corner = first + 1; corner <= last; ++corner) {
    turning += std::abs(guide.turn_at(corner));
  }
  return turning;
}

std::size_t open_behind(Gap& gap, const Guide& guide, std::size_t corner, double back_m, const Route& curve,
                        const std::optional<PlanePoint>& heading) {
  Waypoint ahead = guide.corner_at(corner);
  for (std::size_t kept = curve.size(); kept > 0; --kept) {
    const Waypoint& from = curve[kept - 1];
    const double leg_m = distance(from.at, ahead.at);
    if (leg_m > back_m + kCornerMarginM && leg_m > 2 * kCornerMarginM) {
      const double fraction = 1 - std::max(back_m, kCornerMarginM) / leg_m;
      gap.from = from;
      gap.from.at = lerp(from.at, ahead.at, fraction);
      gap.from.along_m = std::lerp(from.along_m, ahead.along_m, fraction);
      gap.from.tight_turn = gap.from.control_point = false;
      gap.from_headings = {unit(ahead.at - from.at)};
      return kept;
    }
    back_m -= leg_m;
    ahead = from;
  }
  gap.from = curve.front();
  gap.from_headings = headings_at_end(heading, guide.heading(0));
  return 0;
}

void open_ahead(Gap& gap, const Guide& guide, std::size_t corner, double ahead_m,
                const std::optional<PlanePoint>& heading) {
  const std::size_t last = guide.route().size() - 1;
  const double wanted_m = guide.along_m(corner) + ahead_m;
  for (std::size_t leg = guide.leg_at(wanted_m); leg < last && wanted_m < guide.length_m() - kCornerMarginM;
       ++leg) {
    if (guide.along_m(leg + 1) - guide.along_m(leg) > 2 * kCornerMarginM) {
      gap.to = guide.point_at(
          std::clamp(wanted_m, guide.along_m(leg) + kCornerMarginM, guide.along_m(leg + 1) - kCornerMarginM));
      gap.to_headings = {guide.heading(leg)};
      return;
    }
  }
  gap.to = guide.corner_at(last);
  gap.to_headings = headings_at_end(heading, guide.heading(last - 1));
}

}  // namespace overland
