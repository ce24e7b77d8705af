#include "planner/graph/arc_pricer.h"

#include <algorithm>
#include <numeric>

#include "base/vectorised.h"
#include "planner/costmap/road_edges.h"
#include "planner/graph/lanes.h"

namespace overland {
namespace {

// How many road edges are priced between checks of the stop token.
constexpr std::size_t kRoadEdgesAtOnce = 1024;

}  // namespace

TileArcs ArcPricer::price(ArcSources sources) {
  const bool wants_all = sources == ArcSources::kAllNodes;
  const auto& sites = graph_.sites;
  elsewhere_ = static_cast<std::uint32_t>(kPaddedNodes + sites.size());
  terminals_.resize(sites.size());
  for (std::uint32_t site = 0; site < sites.size(); ++site) {
    const bool is_source = is_in_tile(sites[site].cell) && (wants_all || is_lane_node(graph_.nodes[site]));
    terminals_[site] = {kPaddedNodes + site, is_source ? kPaddedNodes + site : elsewhere_};
  }
  listed_.clear();
  listed_.reserve(12 * sites.size());
  connectors_.clear();
  connectors_.reserve(ConnectorPricer::kMostAtOnce);
  TileArcs arcs{.road_nodes = graph_.nodes};
  // Road edges come first, and so win ties.
  arcs.along.reserve(2 * graph_.edges.size() + 1);
  arcs.along.emplace_back();
  for (auto rest = std::span(graph_.edges); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), kRoadEdgesAtOnce);
    list_road_edges(rest.first(count), arcs.along);
    rest = rest.subspan(count);
  }
  list_links();
  for (std::uint32_t site = 0; site < sites.size() && wants_all; ++site) {
    if (sites[site].connectable && sites[site].cell.x < kTileSide && sites[site].cell.y < kTileSide) {
      connect_to_grid(site);
    }
  }
  for (const auto& [first, second] : roads_.close_pairs()) {
    connect_road_nodes(first, second);
  }
  price_connectors();
  sort_into(arcs);
  return arcs;
}

void ArcPricer::list_both_ways(const Terminal& from, const Terminal& to) {
  listed_.push_back({from.source, {to.node}});
  listed_.push_back({to.source, {from.node}});
}

// Gives the arcs last listed their costs.
void ArcPricer::add_costs(std::span<const float> costs) {
  vectorised([costs, listed = std::span(listed_).last(costs.size()), scale = options_.scale] {
#pragma GCC ivdep
    for (std::size_t i = 0; i < costs.size(); ++i) {
      listed[i].arc.cost = scale.of_step(costs[i]);
    }
  });
}

void ArcPricer::list_road_edges(std::span<const RoadGraph::Edge> road_edges,
                                std::vector<TileArcs::Along>& along) {
  throw_if_stopped(control_);
  const auto& sites = graph_.sites;
  const bool is_forward = options_.search_direction == SearchDirection::kForward;
  std::vector<RouteSegment> passable;
  std::vector<float> costs;
  passable.reserve(2 * road_edges.size());
  costs.reserve(passable.capacity());
  const auto is_source = [&](std::uint32_t site) {
    return sites[site].allowed && is_in_tile(sites[site].cell);
  };
  for (const RoadGraph::Edge& edge : road_edges) {
    if (!is_source(edge.from) && !is_source(edge.to)) {
      continue;
    }
    list_both_ways(terminals_[edge.from], terminals_[edge.to]);
    for (const bool forward : {is_forward, !is_forward}) {
      const RouteSegment segment =
          segment_along(*edge.road, forward, graph_.nodes[forward ? edge.from : edge.to],
                        graph_.nodes[forward ? edge.to : edge.from]);
      const bool is_open = (forward ? edge.forward : edge.backward) && sites[edge.from].allowed &&
                           sites[edge.to].allowed && !is_barred(context_, *edge.road, forward, segment);
      costs.push_back(is_open ? 0 : kRefused);
      if (is_open) {
        passable.push_back(segment);
      }
      listed_[along.size() - 1].arc.along = static_cast<std::uint32_t>(along.size());
      along.push_back({segment.road, segment.grade});
    }
  }
  const std::vector<SegmentPrice> prices = context_.segments.price(passable, context_.slopes.limits());
  auto price = prices.begin();
  for (float& cost : costs) {
    cost = cost == 0 ? static_cast<float>(price++->cost) : cost;
  }
  add_costs(costs);
}

void ArcPricer::list_links() {
  const bool is_forward = options_.search_direction == SearchDirection::kForward;
  for (const auto& [from, to, there, back] : graph_.links) {
    listed_.push_back(
        {terminals_[from].source, {terminals_[to].node, options_.scale.of_step(is_forward ? there : back)}});
    listed_.push_back(
        {terminals_[to].source, {terminals_[from].node, options_.scale.of_step(is_forward ? back : there)}});
  }
}

Connector::End ArcPricer::connector_end(std::uint32_t site) const {
  const RoadNode& road_node = graph_.nodes[site];
  return {road_node.at, &tile_nodes_.map_tile().surface_at_nearest_node(context_.grid, road_node.at),
          road_node.height_m};
}

void ArcPricer::connect_to_grid(std::uint32_t site) {
  if (connectors_.size() + 4 > ConnectorPricer::kMostAtOnce) {
    price_connectors();
  }
  const CostmapTile& map_tile = tile_nodes_.map_tile();
  const TileNodes::Nodes& nodes = tile_nodes_.nodes();
  const GridIndex cell = graph_.sites[site].cell;
  const Connector::End road_node = connector_end(site);
  const auto obstacle_edges = map_tile.bin(cell.x, cell.y);
  for (int corner = 0; corner < 4; ++corner) {
    const GridIndex local{cell.x + corner % 2, cell.y + corner / 2};
    const int node = padded_index(local.x, local.y);
    if (nodes.open_factor[node] == kRefused) {
      continue;
    }
    const PlanePoint at = context_.grid.point(map_tile.tile.node(local.x, local.y));
    const float penalty_s =
        map_tile.penalty_s({road_node.at, at}, obstacle_edges, context_.costmap.clearance_m());
    connectors_.push_back({road_node,
                           {at, &map_tile.surface_of(node), nodes.height_m[node]},
                           static_cast<float>(context_.segments.cost_of_penalty(penalty_s))});
    list_both_ways(terminals_[site],
                   {static_cast<std::uint32_t>(node), is_in_tile(local) ? node : elsewhere_});
  }
}

void ArcPricer::connect_road_nodes(std::uint32_t first, std::uint32_t second) {
  if (terminals_[first].source == elsewhere_ && terminals_[second].source == elsewhere_) {
    return;
  }
  if (connectors_.size() == ConnectorPricer::kMostAtOnce) {
    price_connectors();
  }
  const PlaneSegment way{graph_.nodes[first].at, graph_.nodes[second].at};
  const float penalty_s =
      context_.costmap.is_clear(way) ? context_.costmap.crossing_penalty_s(way) : kRefused;
  connectors_.push_back({connector_end(first), connector_end(second),
                         static_cast<float>(context_.segments.cost_of_penalty(penalty_s))});
  list_both_ways(terminals_[first], terminals_[second]);
}

void ArcPricer::price_connectors() {
  throw_if_stopped(control_);
  if (!connectors_.empty()) {
    add_costs(connector_pricer_.price(connectors_, tile_nodes_.map_tile().cell, options_.search_direction));
    connectors_.clear();
  }
}

// A counting sort. Going from the last arc back leaves each node's entry of `first` at the start of its arcs.
void ArcPricer::sort_into(TileArcs& arcs) const {
  arcs.first.assign(elsewhere_ + 1, 0);
  for (const Listed& listed : listed_) {
    ++arcs.first[listed.source];
  }
  std::partial_sum(arcs.first.begin(), arcs.first.end(), arcs.first.begin());
  arcs.arcs.resize(listed_.size());
  std::for_each(listed_.rbegin(), listed_.rend(),
                [&](const Listed& listed) { arcs.arcs[--arcs.first[listed.source]] = listed.arc; });
  arcs.arcs.resize(arcs.first[elsewhere_]);
}

}  // namespace overland
