#pragma once

#include <algorithm>

#include "planner/model/mobility.h"
#include "terrain/features/feature.h"
#include "terrain/report.h"

namespace overland {

// How far from a road's centre line a path may run and still be on that road, as promised.
inline double furthest_from_road_m(const Mobility& mobility) {
  return std::max(5.0, mobility.turning_radius_m / 2);
}

// Near a road, a curve is judged in pieces no longer than this.
constexpr double kJudgedPieceM = 2;
// Between the points that are measured, a piece can be this much further from the road.
constexpr double kUnmeasuredM = 0.55;

// 1 where traffic keeps to the right, and -1 where it keeps to the left.
inline double sign_of(DrivingSide side) { return side == DrivingSide::kLeft ? -1 : 1; }

// How far to its own side of a road's centre line a mover keeps: to the middle of its half, and far enough
// for two like it to pass. Zero for a walker, and on a one-way road or a single track.
inline double lane_offset_m(const Feature& road, const Mobility& mobility) {
  constexpr double kNarrowestForTwoM = 4;
  constexpr double kPassingGapM = 0.3;
  constexpr double kFurthestM = 2.2;  // Less than kOnRoadM, so that a plan from a lane starts on the road.
  const double carriageway_m = road.road().carriageway_m;
  if (mobility.pedestrian || road.kind != Kind::kRoad || road.oneway != Oneway::kNo || road.is_ferry() ||
      carriageway_m < kNarrowestForTwoM) {
    return 0;
  }
  return std::min(kFurthestM, std::max(carriageway_m / 4, (mobility.width_m + kPassingGapM) / 2));
}

}  // namespace overland
