#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "planner/search/hops.h"
#include "planner/search/tile_survey.h"

namespace overland {

// The number of a node in or beside a tile, given the first numbers of the nine tiles there, row by row.
inline NodeIndex number_of(GridIndex local, const std::array<NodeIndex, 9>& first_of_tile) {
  const TileIndex beside = TileIndex::of(local);
  const GridIndex there = beside.local(local);
  return first_of_tile[3 * beside.y + beside.x + 4] + static_cast<NodeIndex>(there.y * kTileSide + there.x);
}

// The posts on and just round a tile, and the hops out of the tile's own nodes and posts. Hops are listed
// when asked for, in an order that depends on the tile alone: pricing them is most of a plan among roads,
// and a search needs few. Wherever one node has a hop to another, the other has one back, passable or not.
class TilePosts {
 public:
  // How the lattice numbers nodes.
  struct Numbering {
    std::array<NodeIndex, 9> first_of_tile;
    // Also told, for a post that stands in the tile itself, what to pass to hops_from_post.
    std::function<NodeIndex(const Post&, std::optional<std::uint32_t> site)> of_post;
  };

  // Of the survey's tile; `lines` are lines_for it. The ground must outlive this.
  TilePosts(Ground& ground, const LatticeRules& rules, const TileSurvey& survey, std::vector<Line> lines,
            const Numbering& numbering);

  static std::vector<Line> lines_for(Ground& ground, TileIndex tile);

  bool has_hops(int place_in_tile) const { return has_hops_[place_in_tile]; }

  // Each calls `visit(hop)`.
  template <class Visit>
  void hops_from_node(GridIndex local, const Visit& visit) const {
    const Hop::End here = node_end(local);
    for_each_site({local.x - 1, local.y - 1}, local, [&](const Site& site) { visit(Hop{here, site.end}); });
  }

  template <class Visit>
  void hops_from_post(std::uint32_t index, const Visit& visit) const {
    const Site& site = sites_[index];
    for (std::uint32_t next = site.last_stride; next != kNone; next = strides_[next].earlier) {
      const Stride& stride = strides_[next];
      const Site& other = sites_[stride.to];
      visit(Hop{.from = site.end,
                .to = other.end,
                .line = &lines_[stride.line],
                .forward = stride.forward,
                .allowed = other.allowed});
    }
    if (!site.joinable) {
      return;
    }
    for (int corner = 0; corner < 4; ++corner) {
      if (const GridIndex local{site.cell.x + corner % 2, site.cell.y + corner / 2}; is_open(local)) {
        visit(Hop{site.end, node_end(local)});
      }
    }
    for_each_site({site.cell.x - 1, site.cell.y - 1}, {site.cell.x + 1, site.cell.y + 1},
                  [&](const Site& other) {
                    const PlanePoint gap = other.end.at - site.end.at;
                    if (other.feature != site.feature && dot(gap, gap) < nearby_m_ * nearby_m_) {
                      visit(Hop{.from = site.end, .to = other.end, .between_posts = true});
                    }
                  });
  }

  std::size_t memory_bytes() const;

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  // A post as this tile sees it.
  struct Site {
    Hop::End end;
    const Feature* feature = nullptr;  // The first to pass here.
    GridIndex cell;                    // In the tile.
    std::uint32_t last_stride = kNone;
    bool allowed = false;   // By the search area and the corridor.
    bool joinable = false;  // From off the line, by the ground's leave; only the hop is still to be tested.
  };

  // A hop along a line.
  struct Stride {
    std::uint32_t to;
    std::uint32_t line;
    std::uint32_t earlier;  // Out of the same site.
    bool forward;
  };

  std::vector<Post> walk_lines(const Corridor* corridor);
  void add_stride(std::uint32_t from, const Stride& stride);
  void bin_sites();

  bool is_open(GridIndex local) const { return node_bounds_[padded_index(local.x, local.y)] != kNever; }

  Hop::End node_end(GridIndex local) const {
    return {.at = ground_.grid.point(tile_.node(local.x, local.y)),
            .node = number_of(local, first_of_tile_),
            .bound = node_bounds_[padded_index(local.x, local.y)]};
  }

  // The joinable sites in a rectangle of cells.
  template <class Visit>
  void for_each_site(GridIndex first, GridIndex last, const Visit& visit) const {
    for (int y = first.y; y <= last.y; ++y) {
      const std::uint32_t end = bin_starts_[padded_index(last.x, y) + 1];
      for (std::uint32_t i = bin_starts_[padded_index(first.x, y)]; i < end; ++i) {
        visit(sites_[binned_[i]]);
      }
    }
  }

  Ground& ground_;
  TileIndex tile_;
  double nearby_m_;
  std::array<NodeIndex, 9> first_of_tile_;
  std::bitset<kTileNodes> has_hops_;
  std::vector<Line> lines_;
  std::vector<Site> sites_;
  std::vector<Stride> strides_;
  std::vector<std::uint32_t> binned_;  // The joinable sites, by padded cell.
  std::array<std::uint32_t, kPaddedNodes + 1> bin_starts_{};
  Padded<Cost> node_bounds_;  // kNever where the entity may not stand.
};

}  // namespace overland
