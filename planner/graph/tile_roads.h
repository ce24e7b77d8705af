#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/graph/corridor.h"

namespace overland {

// The posts on and just round one tile at a time, and which of them are next to one another. Every order here
// depends on the tile alone.
class TileRoads {
 public:
  // A post as this tile sees it.
  struct Site {
    const Feature* feature = nullptr;  // The first to pass here.
    GridIndex cell;                    // In the tile.
    bool allowed = false;              // By the search area and the corridor.
    bool joinable = false;             // From off the line, by the ground's leave; obstacles apart.
  };

  // An interval of a line, in the line's direction. Its ends index posts() and sites().
  struct RoadEdge {
    std::uint32_t from;
    std::uint32_t to;
    const RoadSegment* road;
  };

  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  // All must outlive this. The corridor may be null.
  TileRoads(QueryContext& context, const Corridor* corridor, const Control& control);

  // All the rest is of the tile last moved to. Throws Failure if its hops would not fit beside `held_bytes`.
  void move_to(TileIndex tile, std::size_t held_bytes);

  std::span<const RoadNode> road_nodes() const { return road_nodes_; }
  std::span<const Site> sites() const { return sites_; }
  std::span<const RoadEdge> road_edges() const { return road_edges_; }

  // Joinable posts of different features that are near enough to be joined directly. Each pair comes once.
  std::span<const Pair> close_pairs() const { return pairs_; }

 private:
  void throw_if_stopped_or_full() const;
  void walk_lines(TileIndex tile, const PlaneBox& box);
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
