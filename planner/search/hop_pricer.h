#pragma once

#include <array>
#include <span>
#include <vector>

#include "planner/search/hops.h"
#include "planner/search/joins.h"
#include "planner/search/tile_posts.h"
#include "planner/search/tile_survey.h"

namespace overland {

// The number of a node in or beside a tile, given the first numbers of the nine tiles there, row by row.
inline NodeIndex number_of(GridIndex local, const std::array<NodeIndex, 9>& first_of_tile) {
  const TileIndex beside = TileIndex::of(local);
  const GridIndex there = beside.local(local);
  return first_of_tile[3 * beside.y + beside.x + 4] + static_cast<NodeIndex>(there.y * kTileSide + there.x);
}

// Lists and prices all the hops of a tile. In batches, that is quicker than pricing only those that a search
// needs.
class HopPricer {
 public:
  // How the lattice numbers nodes.
  struct Numbers {
    std::array<NodeIndex, 9> first_of_tile;
    std::vector<NodeIndex> of_post;
  };

  // The references must outlive this.
  HopPricer(Ground& ground, const LatticeRules& rules, const TileSurvey& survey, const TilePosts& posts,
            const Control& control)
      : ground_(ground),
        rules_(rules),
        survey_(survey),
        posts_(posts),
        control_(control),
        join_pricer_(ground) {}

  // Of the tile that the survey and the posts have both moved to.
  TileHops price(const Numbers& numbers);

 private:
  // One end of a hop.
  struct Terminal {
    NodeIndex node;
    Cost bound;
    std::uint32_t source;  // See TileHops. `elsewhere_` in another tile.
  };

  // Until it is priced, the hop's cost is only the change in the bound.
  struct Listed {
    std::uint32_t source;
    Hop hop;
  };

  void list_both_ways(const Terminal& from, const Terminal& to);
  void add_costs(std::span<const float> costs);
  void list_strides(std::span<const TilePosts::Stride> strides, std::vector<TileHops::Along>& along);
  void join_to_grid(std::uint32_t site, const Numbers& numbers);
  void join_posts(std::uint32_t first, std::uint32_t second);
  Join::End end_at(std::uint32_t site) const;
  void price_joins();
  void sort_into(TileHops& hops) const;

  Ground& ground_;
  const LatticeRules& rules_;
  const TileSurvey& survey_;
  const TilePosts& posts_;
  const Control& control_;
  JoinPricer join_pricer_;
  std::uint32_t elsewhere_ = 0;  // One past the last source.

  std::vector<Terminal> terminals_;  // By post.
  std::vector<Listed> listed_;
  std::vector<Join> joins_;  // Of the last hops listed, which are still to be priced.
};

}  // namespace overland
