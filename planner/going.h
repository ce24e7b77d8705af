#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "planner/costmap/query_context.h"

namespace overland {

enum class GoingClass : std::uint8_t {
  kUnknown,  // The middle of the cell has no height.
  kGo,
  kSlowGo,  // Slowly, at some headings only, or only in part.
  kNoGo,    // Nowhere in the cell, at any heading.
};

struct GoingCell {
  // Up and back down the steepest heading that the mover may take. Zero if no-go, and NaN if unknown.
  float speed_kmh = std::numeric_limits<float>::quiet_NaN();
  GoingClass going_class = GoingClass::kUnknown;
};

// Row by row from the south. Each cell has the node with its index as its south-western corner.
using GoingTile = std::array<GoingCell, kTileNodes>;

// How well one mover crosses the ground off road, by the planner's own costmap, slope limits and metric.
// It keeps the costmap of all that it was asked about, and serves one thread at a time. Throws Failure.
class GoingMap {
 public:
  // The world and the registry must outlive this. Ground that is slower than `slow_below_kmh` is slow-go.
  GoingMap(const World& world, const MetricRegistry& metrics, Mover mover, const Frame& frame,
           double cell_size_m, double slow_below_kmh);

  GoingTile tile(TileIndex index);

 private:
  QueryContext context_;
  float slow_below_kmh_;
};

// The usual `slow_below_kmh`: half of a mover's speed on level, open ground. Give the mover without its
// conditions, so that maps of different conditions compare. Throws Failure.
double usual_slow_below_kmh(const World& world, const MetricRegistry& metrics, Mover mover);

}  // namespace overland
