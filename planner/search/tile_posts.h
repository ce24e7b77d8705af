#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "planner/control.h"
#include "planner/ground/ground.h"
#include "planner/search/corridor.h"

namespace overland {

// The posts on and just round one tile at a time, and which of them are next to one another. Every order here
// depends on the tile alone.
class TilePosts {
 public:
  // A post as this tile sees it.
  struct Site {
    const Feature* feature = nullptr;  // The first to pass here.
    GridIndex cell;                    // In the tile.
    bool allowed = false;              // By the search area and the corridor.
    bool joinable = false;             // From off the line, by the ground's leave; obstacles apart.
  };

  // An interval of a line, in the line's direction. Its ends index posts() and sites().
  struct Stride {
    std::uint32_t from;
    std::uint32_t to;
    const Line* line;
  };

  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  // All must outlive this. The corridor may be null.
  TilePosts(Ground& ground, const Corridor* corridor, const Control& control);

  // All the rest is of the tile last moved to. Throws Failure if its hops would not fit beside `held_bytes`.
  void move_to(TileIndex tile, std::size_t held_bytes);

  std::span<const Post> posts() const { return posts_; }
  std::span<const Site> sites() const { return sites_; }
  std::span<const Stride> strides() const { return strides_; }

  // Joinable posts of different features that are near enough to be joined directly. Each pair comes once.
  std::span<const Pair> close_pairs() const { return pairs_; }

 private:
  void throw_if_stopped_or_full() const;
  void walk_lines(TileIndex tile, const PlaneBox& box);
  void land();
  void find_close_pairs(const PlaneBox& box);

  Ground& ground_;
  const Corridor* corridor_;
  const Control& control_;
  double nearby_m_;
  std::size_t held_bytes_ = 0;
  std::vector<Line> lines_;
  std::vector<Post> posts_;
  std::vector<Site> sites_;
  std::vector<Stride> strides_;
  std::vector<Pair> pairs_;
};

}  // namespace overland
