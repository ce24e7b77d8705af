#include "planner/costmap/resolution.h"

#include <algorithm>
#include <array>

namespace overland {
namespace {

// A journey gets about this many nodes end to end, within the spacings below.
constexpr double kNodesAlong = 150;

// A spacing under kFineM gains little unless the elevation is finer too, and makes a long detour slow to
// find. One over kCoarseM misses the gaps between buildings, so only a very long journey gets one.
constexpr double kFineM = 10;
constexpr double kCoarseM = 30;
constexpr double kMostNodesAlong = 3000;

constexpr std::array kSpacingsM{2.0, 3.0, 5.0, 7.5, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0, 90.0, 120.0};

}  // namespace

bool fixes_grid(const SearchOptions& options) {
  return options.node_spacing_m || options.segment_node_spacing_m || options.grid_bearing_deg ||
         options.area_width_m || options.area_extra_length_m;
}

Resolution choose_resolution(const SearchOptions& options, double distance_m, const CellSize& cell) {
  const double wanted_m =
      std::max(std::clamp(distance_m / kNodesAlong, std::min(kFineM, 1.05 * cell.short_m), kCoarseM),
               distance_m / kMostNodesAlong);
  const double chosen_m = *std::prev(std::upper_bound(kSpacingsM.begin() + 1, kSpacingsM.end(), wanted_m));
  const double node_spacing_m = options.node_spacing_m.value_or(chosen_m);
  return {.node_spacing_m = node_spacing_m,
          .road_node_spacing_m = options.segment_node_spacing_m.value_or(node_spacing_m),
          .directions = fixes_grid(options) ? kFan : 2 * kFan,
          .finds_gaps = !fixes_grid(options)};
}

}  // namespace overland
