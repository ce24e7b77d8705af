#include "planner/smoothing/gap.h"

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

double turning_across(const Gap& gap, const ReferenceLine& reference) {
  const std::size_t first = reference.segment_at(gap.from.along_m);
  const std::size_t last = reference.segment_at(gap.to.along_m);
  double turning = std::abs(turn_between(gap.from_headings.front(), reference.heading(first))) +
                   std::abs(turn_between(reference.heading(last), gap.to_headings.front()));
  for (std::size_t corner = first + 1; corner <= last; ++corner) {
    turning += std::abs(reference.turn_at(corner));
  }
  return turning;
}

std::size_t open_behind(Gap& gap, const ReferenceLine& reference, std::size_t corner, double back_m,
                        const Route& curve, const std::optional<PlanePoint>& heading) {
  Waypoint ahead = reference.corner_at(corner);
  for (std::size_t kept = curve.size(); kept > 0; --kept) {
    const Waypoint& from = curve[kept - 1];
    const double segment_m = distance(from.at, ahead.at);
    if (segment_m > back_m + kCornerMarginM && segment_m > 2 * kCornerMarginM) {
      const double fraction = 1 - std::max(back_m, kCornerMarginM) / segment_m;
      gap.from = from;
      gap.from.at = lerp(from.at, ahead.at, fraction);
      gap.from.along_m = std::lerp(from.along_m, ahead.along_m, fraction);
      gap.from.tight_turn = gap.from.control_point = false;
      gap.from_headings = {unit(ahead.at - from.at)};
      return kept;
    }
    if (from.tight_turn && kept > 1) {
      gap.from = from;
      gap.from_headings =
          headings_at_end(std::nullopt, reference.heading(reference.segment_at(from.along_m)));
      return kept - 1;
    }
    back_m -= segment_m;
    ahead = from;
  }
  gap.from = curve.front();
  gap.from_headings = headings_at_end(heading, reference.heading(0));
  return 0;
}

void open_ahead(Gap& gap, const ReferenceLine& reference, std::size_t corner, double ahead_m,
                const std::optional<PlanePoint>& heading) {
  const std::size_t last = reference.route().size() - 1;
  const double wanted_m = reference.along_m(corner) + ahead_m;
  for (std::size_t segment = reference.segment_at(wanted_m);
       segment < last && wanted_m < reference.length_m() - kCornerMarginM; ++segment) {
    if (reference.along_m(segment + 1) - reference.along_m(segment) > 2 * kCornerMarginM) {
      gap.to = reference.point_at(std::clamp(wanted_m, reference.along_m(segment) + kCornerMarginM,
                                             reference.along_m(segment + 1) - kCornerMarginM));
      gap.to_headings = {reference.heading(segment)};
      return;
    }
  }
  gap.to = reference.corner_at(last);
  gap.to_headings = headings_at_end(heading, reference.heading(last - 1));
}

}  // namespace overland
