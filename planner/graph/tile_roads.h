#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/corridor.h"
#include "planner/graph/road_graph.h"

namespace overland {

// The road nodes on and just round one tile at a time, and which of them are next to one another. Every order
// here depends on the tile alone.
class TileRoads {
 public:
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  // All must outlive this. The corridor may be null.
  TileRoads(QueryContext& context, const Corridor* corridor, const Control& control);

  // Every other method refers to the tile last moved to. Throws Failure if the tile's arcs would not fit
  // in memory beside `held_bytes`.
  void move_to(TileIndex tile, ArcSources sources, std::size_t held_bytes);

  const RoadGraph& graph() const { return graph_; }

  // The pairs of road nodes of different features that are connectable, and near enough for a connector
  // between them. Each pair comes once.
  std::span<const Pair> close_pairs() const { return pairs_; }

 private:
  void throw_if_stopped_or_full() const;
  void walk_roads(TileIndex tile, const PlaneBox& box);
  void set_ground_heights();
  void find_close_pairs(const PlaneBox& box);

  QueryContext& context_;
  const Corridor* corridor_;
  const Control& control_;
  double nearby_m_;
  std::size_t held_bytes_ = 0;
  std::vector<RoadSegment> roads_;
  RoadGraph graph_;
  std::vector<Pair> pairs_;
};

}  // namespace overland
