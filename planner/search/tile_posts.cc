#include "planner/search/tile_posts.h"

#include <cmath>
#include <memory_resource>
#include <numeric>
#include <unordered_map>

namespace overland {
namespace {

// Posts of different features link directly when this near. Further apart, they link through the grid.
constexpr double kNearbyM = 12;

double nearby_m(const Grid& grid) { return std::min(kNearbyM, grid.spacing_m()); }

// It holds every post that a node or post of the tile links to off road.
PlaneBox box_of(const Grid& grid, TileIndex tile) {
  const PlaneBox padded = grid.padded_box(tile);
  return {padded.min, padded.max + PlanePoint{nearby_m(grid), nearby_m(grid)}};
}

bool is_own(GridIndex cell) { return TileIndex::of(cell) == TileIndex{}; }
bool is_padded(GridIndex cell) {
  return cell.x >= -1 && cell.y >= -1 && cell.x <= kTileSide && cell.y <= kTileSide;
}

}  // namespace

std::vector<Line> TilePosts::lines_for(Ground& ground, TileIndex tile) {
  return ground.lines.empty() ? std::vector<Line>() : ground.lines.near(box_of(ground.grid, tile));
}

TilePosts::TilePosts(Ground& ground, const LatticeRules& rules, const TileSurvey& survey,
                     std::vector<Line> lines, const Numbering& numbering)
    : ground_(ground),
      tile_(survey.tile()),
      nearby_m_(nearby_m(ground.grid)),
      first_of_tile_(numbering.first_of_tile),
      lines_(std::move(lines)) {
  survey.bounds_of_open_nodes(node_bounds_);
  std::vector<Post> posts = walk_lines(rules.corridor);
  ground.lines.land(posts);
  const std::vector<Cost> bounds = rules.bound.at(posts);
  for (std::uint32_t i = 0; i < posts.size(); ++i) {
    const Post& post = posts[i];
    Site& site = sites_[i];
    site.end = {post.at, post.height_m,
                numbering.of_post(post, is_own(site.cell) ? std::optional(i) : std::nullopt), bounds[i]};
    site.joinable = site.allowed && post.on_ground && !std::isnan(post.height_m) && is_padded(site.cell) &&
                    ground.permissions.may_leave_lines();
  }
  bin_sites();
}

// Returns the post of each site.
std::vector<Post> TilePosts::walk_lines(const Corridor* corridor) {
  std::vector<Post> posts;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> site_of_key(2 * lines_.size(), &memory);
  const auto site_at = [&](const Line& line, int interval) {
    const Post post = line.post(interval);
    const auto next = static_cast<std::uint32_t>(posts.size());
    // Only an added road can meet a line between its ends.
    const bool may_be_shared =
        interval == 0 || interval == line.intervals || !ground_.permissions.overlay().added_roads.empty();
    const std::uint32_t site = may_be_shared ? site_of_key.try_emplace(post.key, next).first->second : next;
    if (site == next) {
      const GridIndex cell = tile_.local(ground_.grid.cell(post.at));
      posts.push_back(post);
      sites_.push_back({.feature = line.feature,
                        .cell = cell,
                        .allowed = ground_.region.contains(post.at) &&
                                   (corridor == nullptr || corridor->contains(tile_.node(cell.x, cell.y)))});
    }
    return site;
  };
  posts.reserve(2 * lines_.size());
  sites_.reserve(posts.capacity());
  strides_.reserve(2 * posts.capacity());
  const PlaneBox box = box_of(ground_.grid, tile_);
  const double radius_m = box.radius_m();
  std::uint32_t behind = 0;
  for (std::uint32_t index = 0; index < lines_.size(); ++index) {
    const Line& line = lines_[index];
    const auto [first, last] = line.intervals_near(box.centre(), radius_m);
    // Most lines start where the one before ended, and need not look that up.
    if (index == 0 || first > 0 || posts[behind].key != line.from.key) {
      behind = site_at(line, first);
    }
    for (int interval = first; interval <= last; ++interval) {
      const std::uint32_t ahead = site_at(line, interval + 1);
      add_stride(behind, {.to = ahead, .line = index, .forward = true});
      add_stride(ahead, {.to = behind, .line = index, .forward = false});
      behind = ahead;
    }
  }
  return posts;
}

void TilePosts::add_stride(std::uint32_t from, const Stride& stride) {
  Site& site = sites_[from];
  if (site.allowed && is_own(site.cell)) {
    strides_.push_back(stride);
    strides_.back().earlier = std::exchange(site.last_stride, strides_.size() - 1);
  }
}

// By counting, from the last site back, which leaves each bin's entry at its start.
void TilePosts::bin_sites() {
  for (const Site& site : sites_) {
    if (!site.joinable) {
      continue;
    }
    ++bin_starts_[padded_index(site.cell.x, site.cell.y)];
    for (int corner = 0; corner < 4; ++corner) {
      if (const GridIndex local{site.cell.x + corner % 2, site.cell.y + corner / 2};
          is_own(local) && is_open(local)) {
        has_hops_[local.y * kTileSide + local.x] = true;
      }
    }
  }
  std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
  binned_.resize(bin_starts_.back());
  for (auto i = static_cast<std::uint32_t>(sites_.size()); i-- > 0;) {
    if (sites_[i].joinable) {
      binned_[--bin_starts_[padded_index(sites_[i].cell.x, sites_[i].cell.y)]] = i;
    }
  }
}

std::size_t TilePosts::memory_bytes() const {
  return sizeof(TilePosts) + lines_.capacity() * sizeof(Line) + sites_.capacity() * sizeof(Site) +
         strides_.capacity() * sizeof(Stride) + binned_.size() * sizeof(std::uint32_t);
}

}  // namespace overland
