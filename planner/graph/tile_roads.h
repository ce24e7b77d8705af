#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/corridor.h"

namespace overland {

// The road nodes on and just round one tile at a time, and which of them are next to one another. Every order
// here depends on the tile alone.
class TileRoads {
 public:
  // A road node as this tile sees it.
  struct Site {
    const Feature* feature = nullptr;  // The first to pass here.
    GridIndex cell;                    // In the tile.
    bool allowed = false;              // Whether it lies in the search area and the corridor.
    bool connectable = false;          // Whether connectors may lead to it, where no obstacle is in the way.
  };

  // An interval of a road, in the road's direction. Its ends index road_nodes() and sites().
  struct RoadEdge {
    std::uint32_t from;
    std::uint32_t to;
    const RoadSegment* road;
  };

  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  // All must outlive this. The corridor may be null.
  TileRoads(QueryContext& context, const Corridor* corridor, const Control& control);

  // All the rest is of the tile last moved to. Throws Failure if its arcs would not fit beside `held_bytes`.
  void move_to(TileIndex tile, std::size_t held_bytes);

  std::span<const RoadNode> road_nodes() const { return road_nodes_; }
  std::span<const Site> sites() const { return sites_; }
  std::span<const RoadEdge> road_edges() const { return road_edges_; }

  // Joinable road nodes of different features that are near enough to be joined directly. Each pair comes
  // once.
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
  std::vector<RoadNode> road_nodes_;
  std::vector<Site> sites_;
  std::vector<RoadEdge> road_edges_;
  std::vector<Pair> pairs_;
};

}  // namespace overland
