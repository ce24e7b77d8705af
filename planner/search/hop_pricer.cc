#include "planner/search/hop_pricer.h"

#include <algorithm>
#include <numeric>

#include "planner/ground/along.h"
#include "terrain/vectorised.h"

namespace overland {
namespace {

// Between looks at the stop token.
constexpr std::size_t kStridesAtOnce = 1024;

}  // namespace

TileHops HopPricer::price(const Numbers& numbers) {
  const auto sites = posts_.sites();
  const std::vector<Cost> bounds = rules_.bound.at(posts_.posts());
  elsewhere_ = static_cast<std::uint32_t>(kTileNodes + sites.size());
  terminals_.resize(sites.size());
  for (std::uint32_t site = 0; site < sites.size(); ++site) {
    terminals_[site] = {numbers.of_post[site], bounds[site],
                        is_in_tile(sites[site].cell) ? kTileNodes + site : elsewhere_};
  }
  listed_.clear();
  listed_.reserve(12 * sites.size());
  joins_.clear();
  joins_.reserve(JoinPricer::kMostAtOnce);
  TileHops hops;
  // These come first, and so win ties.
  hops.along.reserve(2 * posts_.strides().size() + 1);
  hops.along.emplace_back();
  for (auto rest = posts_.strides(); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), kStridesAtOnce);
    list_strides(rest.first(count), hops.along);
    rest = rest.subspan(count);
  }
  for (std::uint32_t site = 0; site < sites.size(); ++site) {
    if (sites[site].joinable && sites[site].cell.x < kTileSide && sites[site].cell.y < kTileSide) {
      join_to_grid(site, numbers);
    }
  }
  for (const auto& [first, second] : posts_.close_pairs()) {
    join_posts(first, second);
  }
  price_joins();
  sort_into(hops);
  return hops;
}

void HopPricer::list_both_ways(const Terminal& from, const Terminal& to) {
  listed_.push_back({from.source, {to.node, to.bound - from.bound}});
  listed_.push_back({to.source, {from.node, from.bound - to.bound}});
}

// To the hops last listed.
void HopPricer::add_costs(std::span<const float> costs) {
  vectorised([costs, listed = std::span(listed_).last(costs.size()), scale = rules_.scale] {
#pragma GCC ivdep
    for (std::size_t i = 0; i < costs.size(); ++i) {
      listed[i].hop.cost = reduced(scale.of_step(costs[i]), listed[i].hop.cost);
    }
  });
}

void HopPricer::list_strides(std::span<const TilePosts::Stride> strides,
                             std::vector<TileHops::Along>& along) {
  throw_if_stopped(control_);
  const auto sites = posts_.sites();
  const bool is_forward = rules_.sense == Sense::kForward;
  std::vector<Leg> legs;
  std::vector<float> costs;
  legs.reserve(2 * strides.size());
  costs.reserve(legs.capacity());
  const auto is_source = [&](std::uint32_t site) {
    return sites[site].allowed && is_in_tile(sites[site].cell);
  };
  for (const auto& [from, to, line] : strides) {
    if (!is_source(from) && !is_source(to)) {
      continue;
    }
    list_both_ways(terminals_[from], terminals_[to]);
    for (const bool forward : {is_forward, !is_forward}) {
      const Leg& leg = legs.emplace_back(leg_along(*line, forward, posts_.posts()[forward ? from : to],
                                                   posts_.posts()[forward ? to : from]));
      costs.push_back(sites[from].allowed && sites[to].allowed && !is_barred(ground_, *line, forward, leg)
                          ? 0
                          : kRefused);
      listed_[along.size() - 1].hop.along = static_cast<std::uint32_t>(along.size());
      along.push_back({leg.line, leg.grade});
    }
  }
  const std::vector<LegPrice> prices = ground_.legs.price(legs, ground_.slope_limits);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    costs[i] += static_cast<float>(prices[i].cost);
  }
  add_costs(costs);
}

Join::End HopPricer::end_at(std::uint32_t site) const {
  const Post& post = posts_.posts()[site];
  return {post.at, &survey_.block().surface_at_nearest_node(ground_.grid, post.at), post.height_m};
}

void HopPricer::join_to_grid(std::uint32_t site, const Numbers& numbers) {
  if (joins_.size() + 4 > JoinPricer::kMostAtOnce) {
    price_joins();
  }
  const Block& block = survey_.block();
  const TileSurvey::Nodes& nodes = survey_.nodes();
  const GridIndex cell = posts_.sites()[site].cell;
  const Join::End post = end_at(site);
  const auto outlines = block.bin(cell.x, cell.y);
  for (int corner = 0; corner < 4; ++corner) {
    const GridIndex local{cell.x + corner % 2, cell.y + corner / 2};
    const int node = padded_index(local.x, local.y);
    if (nodes.open_factor[node] == kRefused) {
      continue;
    }
    const PlanePoint at = ground_.grid.point(block.tile.node(local.x, local.y));
    const bool is_blocked = std::ranges::any_of(outlines, [&](std::uint32_t i) {
      return block.outlines[i].stops({post.at, at}, kOffRoadHazards, ground_.scenery.clearance_m());
    });
    joins_.push_back({post, {at, &block.surface_of(node), nodes.height_m[node]}, is_blocked});
    list_both_ways(
        terminals_[site],
        {number_of(local, numbers.first_of_tile), nodes.bound[node],
         is_in_tile(local) ? static_cast<std::uint32_t>(local.y * kTileSide + local.x) : elsewhere_});
  }
}

void HopPricer::join_posts(std::uint32_t first, std::uint32_t second) {
  if (terminals_[first].source == elsewhere_ && terminals_[second].source == elsewhere_) {
    return;
  }
  if (joins_.size() == JoinPricer::kMostAtOnce) {
    price_joins();
  }
  const PlaneSegment way{posts_.posts()[first].at, posts_.posts()[second].at};
  // Two posts inside an obstacle have no outline between them to stop the hop.
  joins_.push_back(
      {end_at(first), end_at(second),
       ground_.scenery.obstacle(way) != nullptr || ground_.scenery.area_at(way.from) != nullptr});
  list_both_ways(terminals_[first], terminals_[second]);
}

void HopPricer::price_joins() {
  throw_if_stopped(control_);
  if (!joins_.empty()) {
    add_costs(join_pricer_.price(joins_, survey_.block().cell, rules_.sense));
    joins_.clear();
  }
}

// By counting, from the last hop back, which leaves each source's entry at its start.
void HopPricer::sort_into(TileHops& hops) const {
  hops.first.assign(elsewhere_ + 1, 0);
  for (const Listed& listed : listed_) {
    ++hops.first[listed.source];
  }
  std::partial_sum(hops.first.begin(), hops.first.end(), hops.first.begin());
  hops.hops.resize(listed_.size());
  std::for_each(listed_.rbegin(), listed_.rend(),
                [&](const Listed& listed) { hops.hops[--hops.first[listed.source]] = listed.hop; });
  hops.hops.resize(hops.first[elsewhere_]);
}

}  // namespace overland
