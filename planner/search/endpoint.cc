#include "planner/search/endpoint.h"

#include <algorithm>
#include <cmath>

#include "planner/costmap/road_edges.h"
#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// Nearer a road than this, an endpoint is on it whatever else runs there.
constexpr double kOnCentreLineM = 0.5;

RoadNode as_road_node(const Endpoint& end) { return {.at = end.point.at, .height_m = end.point.height_m}; }

PlanePoint foot_of(const RoadCandidate& candidate) {
  return lerp(candidate.road.from.at, candidate.road.to.at, candidate.fraction);
}

std::vector<RoadCandidate> candidates_at(QueryContext& context, const std::vector<RoadSegment>& roads,
                                         PlanePoint at) {
  std::vector<RoadCandidate> candidates;
  for (const RoadSegment& road : roads) {
    const RoadCandidate candidate{road, nearest_fraction(road.segment(), at)};
    const double gap_m = distance(at, foot_of(candidate));
    if (gap_m > context.roads.on_road_m() || road.feature->kind == Kind::kGate) {
      continue;
    }
    const auto lies_between = [&](const ObstacleEdge& obstacle_edge) {
      return obstacle_edge.stops({at, foot_of(candidate)}, kImpassable, 0);
    };
    if (gap_m <= kOnCentreLineM || context.resolution.thins_roads || is_span(road.feature) ||
        !context.costmap.any_obstacle_edge({at, foot_of(candidate)}, lies_between)) {
      candidates.push_back(candidate);
    }
  }
  return candidates;
}

void keep_passable(QueryContext& context, std::vector<AccessEdge>& access_edges) {
  std::vector<RouteSegment> segments(access_edges.size());
  std::ranges::transform(access_edges, segments.begin(), &AccessEdge::segment);
  const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
  for (std::size_t i = 0; i < access_edges.size(); ++i) {
    access_edges[i].cost = prices[i].cost;
  }
  std::erase_if(access_edges, [](const AccessEdge& edge) { return std::isinf(edge.cost); });
}

void connect_off_road(QueryContext& context, const Endpoint& end, EndpointRole role, AccessEdge edge,
                      std::vector<AccessEdge>& access_edges) {
  const PlanePoint at = end.point.at;
  edge.segment = role == EndpointRole::kStart ? RouteSegment{at, edge.road_node.at}
                                              : RouteSegment{edge.road_node.at, at};
  if (context.costmap.obstacle({at, edge.road_node.at}) == nullptr &&
      !hides_a_slope(context, {edge.segment.from, edge.segment.to})) {
    access_edges.push_back(edge);
  }
}

AccessEdge at_node(QueryContext& context, GridIndex node) {
  const PlanePoint at = context.grid.point(node);
  return {.grid_node = node,
          .road_node = {.at = at, .height_m = static_cast<float>(context.elevation.height_m(at))}};
}

// To the square of nodes `reach` deep round the endpoint's cell: 1 gives the cell's corners.
std::vector<AccessEdge> edges_to_cell(QueryContext& context, const Endpoint& end, EndpointRole role,
                                      int reach) {
  std::vector<AccessEdge> access_edges;
  const GridIndex cell = context.grid.cell(end.point.at);
  for (int y = cell.y + 1 - reach; y <= cell.y + reach; ++y) {
    for (int x = cell.x + 1 - reach; x <= cell.x + reach; ++x) {
      connect_off_road(context, end, role, at_node(context, {x, y}), access_edges);
    }
  }
  keep_passable(context, access_edges);
  return access_edges;
}

// A node right beside the endpoint is no proof that the slope lets the entity move; an access edge to a
// further one is.
std::vector<AccessEdge> edges_to_grid(QueryContext& context, const Endpoint& end, EndpointRole role) {
  const auto is_further = [&](const AccessEdge& edge) {
    return distance(edge.road_node.at, end.point.at) > context.grid.spacing_m() / 4;
  };
  std::vector<AccessEdge> corners = edges_to_cell(context, end, role, 1);
  if (std::ranges::any_of(corners, is_further)) {
    return corners;
  }
  std::vector<AccessEdge> wider = edges_to_cell(context, end, role, 2);
  if (std::ranges::none_of(wider, is_further)) {
    return {};
  }
  return corners.empty() ? wider : corners;
}

// Calls `visit(road node)` for the connectable road nodes of a road within a radius of a point.
template <class Visit>
void for_each_road_node_near(QueryContext& context, const RoadSegment& road, PlanePoint at, double radius_m,
                             const Visit& visit) {
  const auto [first, last] = road.intervals_near(at, radius_m);
  for (int interval = first; interval <= last + 1; ++interval) {
    if (distance(road.road_node(interval).at, at) > radius_m) {
      continue;
    }
    if (const RoadNode road_node = context.roads.road_node(road, interval);
        road_node.on_ground && !std::isnan(road_node.height_m)) {
      visit(road_node);
    }
  }
}

void edge(QueryContext& context, Endpoint& end, EndpointRole role, const std::vector<RoadSegment>& roads) {
  for (const auto& [road, fraction] : end.candidates) {
    for (const bool ahead : {false, true}) {
      const RoadNode road_node =
          context.roads.road_node(road, road.interval_at(fraction) + static_cast<int>(ahead));
      const bool forward = ahead == (role == EndpointRole::kStart);
      const RouteSegment segment = role == EndpointRole::kStart
                                       ? segment_along(road, forward, as_road_node(end), road_node)
                                       : segment_along(road, forward, road_node, as_road_node(end));
      // An endpoint on a road node may use it whichever way the traffic runs.
      const bool is_here = distance(road_node.at, end.point.at) < kTouchM &&
                           !context.costmap.is_closed({road_node.at, road_node.at});
      if (is_here || !is_barred(context, road, forward, segment)) {
        end.access_edges.push_back({.road_node = road_node, .segment = segment});
      }
    }
  }
  if (end.is_open) {
    for (const RoadSegment& road : roads) {
      for_each_road_node_near(
          context, road, end.point.at, context.grid.spacing_m(), [&](const RoadNode& road_node) {
            connect_off_road(context, end, role, {.road_node = road_node}, end.access_edges);
          });
    }
  }
  keep_passable(context, end.access_edges);
  if (end.is_open) {
    std::ranges::copy(edges_to_grid(context, end, role), std::back_inserter(end.access_edges));
  }
}

// One endpoint for the ground, then one for each bridge or tunnel there.
std::vector<Endpoint> levels_at(QueryContext& context, const std::vector<RoadSegment>& roads, PlanePoint at) {
  std::vector<Endpoint> levels{
      {.point = {.at = at, .height_m = static_cast<float>(context.elevation.height_m(at))},
       .is_open = context.permissions.may_leave_roads() && context.costmap.is_open(at)}};
  for (const RoadCandidate& candidate : candidates_at(context, roads, at)) {
    const bool on_ground = !is_span(candidate.road.feature);
    const float height_m = context.roads.height_m(candidate.road, candidate.fraction, at, on_ground);
    const auto is_same_deck = [&](const Endpoint& end) {
      return !end.point.on_ground && std::abs(end.point.height_m - height_m) < 1;
    };
    auto level = on_ground ? levels.begin() : std::ranges::find_if(levels, is_same_deck);
    if (level == levels.end()) {
      level = levels.insert(level, {.point = {.at = at, .height_m = height_m, .on_ground = false}});
    }
    level->point.height_m = std::isnan(level->point.height_m) ? height_m : level->point.height_m;
    level->point.off_centre_m =
        std::max(level->point.off_centre_m, static_cast<float>(distance(at, foot_of(candidate))));
    level->candidates.push_back(candidate);
  }
  return levels;
}

}  // namespace

Endpoint endpoint_at(QueryContext& context, PlanePoint at, std::optional<double> height_m,
                     EndpointRole role) {
  const std::vector<RoadSegment> roads = context.roads.near(
      PlaneBox{at, at}.grown(std::max(context.roads.on_road_m(), context.grid.spacing_m())));
  std::vector<Endpoint> levels = levels_at(context, roads, at);
  if (height_m) {
    Endpoint& nearest = *std::ranges::min_element(levels, {}, [&](const Endpoint& end) {
      return std::isnan(end.point.height_m) ? SearchArea::kUnbounded
                                            : std::abs(end.point.height_m - *height_m);
    });
    edge(context, nearest, role, roads);
    if (!nearest.access_edges.empty()) {
      return std::move(nearest);
    }
  }
  for (Endpoint& level : levels) {
    if (level.point.on_ground || level.candidates.front().road.feature->level == Level::kBridge) {
      edge(context, level, role, roads);
    }
    if (!level.access_edges.empty()) {
      return std::move(level);
    }
  }
  return std::move(levels.front());
}

std::vector<AccessEdge> edges_within(QueryContext& context, PlanePoint centre, double radius_m) {
  std::vector<AccessEdge> access_edges;
  const double spacing_m = context.grid.spacing_m();
  const double inner_m = std::max(0.0, radius_m - 1.5 * spacing_m);
  const GridIndex middle = context.grid.cell(centre);
  const int rows = static_cast<int>(radius_m / spacing_m) + 1;
  const auto half_chord = [&](double radius, double y) {
    return std::sqrt(std::max(0.0, radius * radius - y * y));
  };
  for (int y = middle.y - rows; y <= middle.y + rows && context.permissions.may_leave_roads(); ++y) {
    const double y_m = context.grid.point({0, y}).y - centre.y;
    const int hollow = static_cast<int>(half_chord(inner_m, y_m) / spacing_m) - 1;
    const int reach = static_cast<int>(half_chord(radius_m, y_m) / spacing_m) + 1;
    for (int dx = -reach; dx <= reach; dx = std::abs(dx + 1) < hollow ? hollow : dx + 1) {
      const AccessEdge edge = at_node(context, {middle.x + dx, y});
      if (distance(edge.road_node.at, centre) <= radius_m && context.costmap.is_open(edge.road_node.at)) {
        access_edges.push_back(edge);
      }
    }
  }
  for (const RoadSegment& road : context.roads.near(PlaneBox{centre, centre}.grown(radius_m))) {
    for_each_road_node_near(context, road, centre, radius_m, [&](const RoadNode& road_node) {
      if (!context.costmap.is_closed({road_node.at, road_node.at})) {
        access_edges.push_back({.road_node = road_node});
      }
    });
  }
  for (AccessEdge& edge : access_edges) {
    edge.segment = {edge.road_node.at, edge.road_node.at};
  }
  return access_edges;
}

std::optional<PricedRoute> direct_route(QueryContext& context, const Endpoint& start, const Endpoint& goal) {
  const PlaneSegment way{start.point.at, goal.point.at};
  if (distance(way.from, way.to) < kTouchM && std::abs(start.point.height_m - goal.point.height_m) < 1) {
    Waypoint only = start.point;
    only.road = start.candidates.empty() ? nullptr : start.candidates.front().road.feature;
    return PricedRoute{{only}};
  }
  std::vector<AccessEdge> ways;
  for (const auto& [road, from] : start.candidates) {
    for (const auto& [other, to] : goal.candidates) {
      const RouteSegment segment = segment_along(road, to > from, as_road_node(start), as_road_node(goal));
      if (road.index == other.index && road.interval_at(from) == road.interval_at(to) &&
          !is_barred(context, road, to > from, segment)) {
        ways.push_back({.segment = segment});
      }
    }
  }
  if (start.is_open && goal.is_open && distance(way.from, way.to) < context.grid.spacing_m() &&
      context.costmap.obstacle(way) == nullptr) {
    ways.push_back({.segment = {way.from, way.to}});
  }
  keep_passable(context, ways);
  if (ways.empty()) {
    return std::nullopt;
  }
  const AccessEdge& best = *std::ranges::min_element(ways, {}, &AccessEdge::cost);
  PricedRoute direct{{start.point, goal.point}, best.cost};
  direct.route.front().road = best.segment.road;
  direct.route.front().grade = best.segment.grade;
  return direct;
}

}  // namespace overland
