#include "planner/search/tile_links.h"

#include <algorithm>
#include <cmath>
#include <memory_resource>
#include <numeric>
#include <unordered_map>

namespace overland {
namespace {

// Posts of different features link directly when this near. Further apart, they link through the grid.
constexpr double kNearbyM = 12;

// Gathers a tile's links, with the leg that prices each passable one.
class Linker {
 public:
  Linker(Ground& ground, const LatticeRules& rules, TileIndex tile, const TileEdgePricer& nodes)
      : ground_(ground), rules_(rules), tile_(tile), nodes_(nodes), box_(ground.grid.padded_box(tile)) {}

  TileLinks link() && {
    const std::vector<Line> lines = ground_.lines.near(box_);
    index_of_key_.reserve(2 * lines.size());
    for (const Line& line : lines) {
      link_along(line);
    }
    if (places_.empty()) {
      return {};
    }
    constexpr std::size_t kLinksOfAPost = 12;
    result_.links.reserve(kLinksOfAPost * places_.size());
    legs_.reserve(result_.links.capacity());
    priced_.reserve(result_.links.capacity());
    if (ground_.permissions.may_leave_lines()) {
      for (std::uint32_t post = 0; post < result_.posts.size(); ++post) {
        link_to_grid(post);
      }
      link_nearby_posts();
    }
    price();
    sort_links();
    return std::move(result_);
  }

 private:
  struct Place {
    GridIndex cell;          // In the tile.
    const Feature* feature;  // The first to pass here.
    bool joinable;           // From off the line, by the ground's leave; only the link is still to be tested.
  };

  static bool is_own(GridIndex cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < kTileSide && cell.y < kTileSide;
  }
  static bool is_padded(GridIndex cell) {
    return cell.x >= -1 && cell.y >= -1 && cell.x <= kTileSide && cell.y <= kTileSide;
  }

  std::uint32_t add_post(const Line& line, int interval) {
    auto index = static_cast<std::uint32_t>(result_.posts.size());
    if (interval == 0 || interval == line.intervals) {
      index = index_of_key_.try_emplace((interval == 0 ? line.from : line.to).key, index).first->second;
    } else if (!ground_.permissions.overlay().added_roads.empty()) {
      // Only an added road can meet a line between its ends.
      index = index_of_key_.try_emplace(ground_.lines.post(line, interval).key, index).first->second;
    }
    if (index == result_.posts.size()) {
      const Post post = ground_.lines.post(line, interval);
      result_.posts.push_back(post);
      const GridIndex cell = tile_.local(ground_.grid.cell(post.at));
      places_.push_back({.cell = cell,
                         .feature = line.feature,
                         .joinable = post.on_ground && !std::isnan(post.height_m) && is_padded(cell) &&
                                     nodes_.is_in_corridor(cell) && ground_.region.contains(post.at)});
    }
    return index;
  }

  void add_link(std::uint32_t from, std::uint32_t to, const Leg& leg, bool passable) {
    if (passable) {
      priced_.push_back(result_.links.size());
      legs_.push_back(leg);
    }
    result_.links.push_back({.from = from, .to = to, .grade = leg.grade, .line = leg.line});
  }

  void link_along(const Line& line) {
    // A long line is walked only where it passes the tile.
    const double middle = nearest_fraction(line.segment(), box_.centre());
    const double reach = line.intervals == 1 ? 1 : box_.radius_m() / distance(line.from.at, line.to.at);
    const int first = line.interval_at(std::max(0.0, middle - reach));
    const int last = line.interval_at(std::min(1.0, middle + reach));
    std::uint32_t behind = add_post(line, first);
    for (int interval = first; interval <= last; ++interval) {
      const std::uint32_t ahead = add_post(line, interval + 1);
      link_posts(line, behind, ahead, true);
      link_posts(line, ahead, behind, false);
      behind = ahead;
    }
  }

  void link_posts(const Line& line, std::uint32_t from, std::uint32_t to, bool forward) {
    if (!is_own(places_[from].cell) || !nodes_.is_in_corridor(places_[from].cell)) {
      return;
    }
    const bool reversed = rules_.sense == Sense::kBackward;
    const Leg leg = leg_along(line, forward != reversed, result_.posts[reversed ? to : from],
                              result_.posts[reversed ? from : to]);
    const GridIndex far = places_[to].cell;
    const bool inside = ground_.region.contains(leg.from) && ground_.region.contains(leg.to) &&
                        (!is_padded(far) || nodes_.is_in_corridor(far));
    add_link(kPaddedNodes + from, kPaddedNodes + to, leg,
             inside && !is_barred(ground_, line, forward != reversed, leg));
  }

  // Adds whichever of the two links leaves one of the tile's own. Where no obstacle allows either, adds
  // neither.
  void link_off_road(std::uint32_t a, bool a_is_own, std::uint32_t b, bool b_is_own,
                     const PlaneSegment& way) {
    if ((!a_is_own && !b_is_own) || ground_.scenery.obstacle(way) != nullptr) {
      return;
    }
    const Leg there{way.from, way.to};
    const Leg back{way.to, way.from};
    const bool forward = rules_.sense == Sense::kForward;
    if (a_is_own) {
      add_link(a, b, forward ? there : back, true);
    }
    if (b_is_own) {
      add_link(b, a, forward ? back : there, true);
    }
  }

  void link_to_grid(std::uint32_t post) {
    const Place& place = places_[post];
    if (!place.joinable || place.cell.x == kTileSide || place.cell.y == kTileSide) {
      return;
    }
    for (int corner = 0; corner < 4; ++corner) {
      const GridIndex node{place.cell.x + corner % 2, place.cell.y + corner / 2};
      if (nodes_.is_open(padded_index(node.x, node.y))) {
        link_off_road(kPaddedNodes + post, is_own(place.cell), padded_index(node.x, node.y), is_own(node),
                      {result_.posts[post].at, ground_.grid.point(tile_.node(node.x, node.y))});
      }
    }
  }

  void link_nearby_posts() {
    const auto& posts = result_.posts;
    std::vector<std::pair<PlanePoint, std::uint32_t>> order;
    for (std::uint32_t post = 0; post < posts.size(); ++post) {
      if (places_[post].joinable) {
        order.emplace_back(posts[post].at, post);
      }
    }
    // Posts come a line at a time, and a merge sort makes use of such runs.
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first.x; });
    const double reach_m = std::min(kNearbyM, ground_.grid.spacing_m());
    for (auto first = order.begin(); first != order.end(); ++first) {
      const auto [here, a] = *first;
      for (auto second = first + 1; second != order.end() && second->first.x - here.x < reach_m; ++second) {
        const auto [there, b] = *second;
        if (dot(there - here, there - here) < reach_m * reach_m && places_[a].feature != places_[b].feature &&
            ground_.scenery.area_at(here) == nullptr) {
          link_off_road(kPaddedNodes + a, is_own(places_[a].cell), kPaddedNodes + b, is_own(places_[b].cell),
                        {here, there});
        }
      }
    }
  }

  // By counting, which keeps the order of each node's own.
  void sort_links() {
    std::vector<std::uint32_t> next(kPaddedNodes + result_.posts.size() + 1);
    for (const TileLink& link : result_.links) {
      ++next[link.from + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<TileLink> sorted(result_.links.size());
    for (const TileLink& link : result_.links) {
      sorted[next[link.from]++] = link;
    }
    result_.links = std::move(sorted);
  }

  void price() {
    const std::vector<Cost> post_bounds = rules_.bound.at(result_.posts);
    const auto bound = [&](std::uint32_t end) {
      return end < kPaddedNodes ? nodes_.bound(static_cast<int>(end)) : post_bounds[end - kPaddedNodes];
    };
    const std::vector<LegPrice> prices = ground_.legs.price(legs_, ground_.slope_limits);
    for (std::size_t i = 0; i < prices.size(); ++i) {
      TileLink& link = result_.links[priced_[i]];
      const Cost cost = rules_.scale.of_step(static_cast<float>(prices[i].cost));
      link.cost = cost == kNever ? kNever : cost + bound(link.to) - bound(link.from);
    }
  }

  Ground& ground_;
  const LatticeRules& rules_;
  TileIndex tile_;
  const TileEdgePricer& nodes_;
  PlaneBox box_;
  TileLinks result_;
  std::vector<Place> places_;  // By post.
  std::pmr::monotonic_buffer_resource map_memory_;
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> index_of_key_{&map_memory_};
  std::vector<Leg> legs_;
  std::vector<std::size_t> priced_;  // The link of each leg.
};

}  // namespace

Leg leg_along(const Line& line, bool forward, const Post& from, const Post& to) {
  if (line.feature->kind == Kind::kGate) {
    return {from.at, to.at};
  }
  return {from.at, to.at, line.feature, to.height_m - from.height_m, forward ? line.grade : -line.grade};
}

bool is_barred(Ground& ground, const Line& line, bool forward, const Leg& leg) {
  const PlaneSegment way{leg.from, leg.to};
  const auto is_obstructed = [&] {
    return ground.scenery.obstacle(way) != nullptr || ground.scenery.area_at(way.from) != nullptr;
  };
  if (leg.line == nullptr) {
    return !ground.permissions.may_leave_lines() || is_obstructed();
  }
  if (!(forward ? line.forward : line.backward) || std::isnan(leg.rise_m) || ground.is_shut(way)) {
    return true;
  }
  // Across country, a road is taken only where it carries the entity over something.
  if (ground.permissions.move_type() == MoveType::kCrossCountry && line.feature->level != Level::kBridge) {
    return line.feature->level == Level::kTunnel || !is_obstructed();
  }
  return false;
}

TileLinks link_tile(Ground& ground, const LatticeRules& rules, TileIndex tile, const TileEdgePricer& nodes) {
  return ground.lines.empty() ? TileLinks{} : Linker(ground, rules, tile, nodes).link();
}

}  // namespace overland
