#include "planner/search/reduced_costs.h"

#include <algorithm>

#include "base/vectorised.h"

namespace overland {
namespace {

// A blocked arc stays blocked, with no branch: only kNever has the top bit.
Cost reduced(Cost cost, Cost gain_in_estimate) { return cost + (gain_in_estimate & ((cost >> 31U) - 1)); }

}  // namespace

void estimate_nodes(const Heuristic& heuristic, const Grid& grid, TileIndex tile,
                    const Padded<float>& heights_m, Padded<Cost>& estimates) {
  Padded<float> x_m;
  Padded<float> y_m;
  for (int i = 0; i < kPaddedSide; ++i) {
    const PlanePoint from_goal = grid.point(tile.node(i - kPadding, i - kPadding)) - heuristic.goal();
    x_m[i] = static_cast<float>(from_goal.x);
    std::fill_n(&y_m[padded_index(-kPadding, i - kPadding)], kPaddedSide, static_cast<float>(from_goal.y));
  }
  for (int row = 1 - kPadding; row <= kLastPadded; ++row) {
    std::copy_n(x_m.begin(), kPaddedSide, &x_m[padded_index(-kPadding, row)]);
  }
  heuristic.at({x_m, y_m, heights_m}, estimates);
}

void reduce_edges(const TileEdges& edges, int fan, const NodeRuns& runs, const Padded<Cost>& estimates,
                  ReducedEdges& result) {
  std::array<int, kFan> offsets;
  std::transform(&kSteps[std::size_t{kFan} * fan], &kSteps[std::size_t{kFan} * fan] + kFan, offsets.begin(),
                 padded_offset);
  vectorised([offsets, &from = edges.by_direction, &runs, &estimates, &result] {
    for (int run = 0; run < runs.size(); ++run) {
      const GridIndex start = runs.start(run);
      const Cost* const here = &estimates[padded_index(start.x, start.y)];
      auto* const to = &result.of_node[start.y * kTileSide + start.x];
#pragma GCC ivdep
#pragma GCC unroll 1
      for (int i = 0; i < NodeRuns::kNodes; ++i) {
#pragma GCC unroll 8
        for (int direction = 0; direction < kFan; ++direction) {
          to[i][direction] =
              reduced(from[direction][run * NodeRuns::kNodes + i], here[i + offsets[direction]] - here[i]);
        }
      }
    }
  });
}

void reduce_arcs(TileArcs& arcs, std::span<const Cost> estimates, std::span<const NodeIndex> numbers) {
  for (std::size_t from = 0; from < numbers.size(); ++from) {
    for (std::uint32_t i = arcs.first[from]; i < arcs.first[from + 1]; ++i) {
      Arc& arc = arcs.arcs[i];
      arc.cost = reduced(arc.cost, estimates[arc.to] - estimates[from]);
      arc.to = numbers[arc.to];
    }
  }
}

}  // namespace overland
