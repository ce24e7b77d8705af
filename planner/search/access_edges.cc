#include "planner/search/access_edges.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "planner/costmap/road_edges.h"
#include "planner/costmap/road_penalties.h"
#include "planner/graph/lanes.h"
#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// A goal off road is reached from the nearest roads in a straight line with no verge penalty, since the mover
// has to leave the road somewhere. Those roads are looked for in circles whose radius doubles from the first
// of these to the last.
constexpr double kFirstRadiusM = 50;
constexpr double kLastRadiusM = 400;
constexpr std::size_t kMostWaysToRoads = 16;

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

// The access edges to the square of nodes `reach` deep round the endpoint's cell: 1 gives its corners.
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

// A node right beside the endpoint does not prove that the slope lets the entity move. An access edge to a
// node further away does.
std::vector<AccessEdge> edges_to_grid(QueryContext& context, const Endpoint& end, EndpointRole role) {
  const auto is_further = [&](const AccessEdge& edge) {
    return distance(edge.road_node.at, end.point.at) > context.grid.spacing_m() / 4;
  };
  // Where nodes have long edges, the corners alone would add an error of their own to the grid's.
  std::vector<AccessEdge> corners =
      context.directions() > kFan ? std::vector<AccessEdge>() : edges_to_cell(context, end, role, 1);
  if (std::ranges::any_of(corners, is_further)) {
    return corners;
  }
  std::vector<AccessEdge> wider = edges_to_cell(context, end, role, 2);
  if (std::ranges::none_of(wider, is_further)) {
    return {};
  }
  return corners.empty() ? wider : corners;
}

// Appends a copy of an access edge for each node that a mover can be at, going one way along a road.
void add_for_lanes(QueryContext& context, const RoadSegment& road, int interval, bool forward,
                   EndpointRole role, AccessEdge edge, std::vector<AccessEdge>& access_edges) {
  for_each_lane(context, road, forward, [&](const Lane& lane) {
    if (lane.approach == 0 || role == EndpointRole::kGoal) {
      edge.road_node.key = lane.key(context, interval);
      edge.lane_heading = edge.segment.road == nullptr
                              ? PlanePoint{}
                              : (forward ? 1.0 : -1.0) * unit(road.to.at - road.from.at);
      access_edges.push_back(edge);
    }
  });
}

// The same, going either way.
void add_for_road(QueryContext& context, const RoadSegment& road, int interval, EndpointRole role,
                  const AccessEdge& edge, std::vector<AccessEdge>& access_edges) {
  if (!has_lanes(context, road)) {
    access_edges.push_back(edge);
    return;
  }
  for (const bool forward : {true, false}) {
    add_for_lanes(context, road, interval, forward, role, edge, access_edges);
  }
}

// Calls `visit(road node, its interval)` for the connectable road nodes of a road within a radius of a point.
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
      visit(road_node, interval);
    }
  }
}

// The access edges to a goal from the lanes within a radius, with no penalty. If there are many lanes, it
// takes the nearest and an even spread of the rest.
std::vector<AccessEdge> edges_from_lanes(QueryContext& context, const Endpoint& end, double radius_m) {
  constexpr EndpointRole kRole = EndpointRole::kGoal;
  struct Place {
    const RoadSegment* road;
    int interval;
    double distance_m;
  };
  const PlanePoint at = end.point.at;
  const std::vector<RoadSegment> roads = context.roads.near(PlaneBox{at, at}.grown(radius_m));
  std::vector<Place> places;
  for (const RoadSegment& road : roads) {
    if (!has_lanes(context, road) || context.permissions.rules().is_limited_access(*road.feature)) {
      continue;
    }
    const auto [first, last] = road.intervals_near(at, radius_m);
    for (int interval = first; interval <= last + (road.runs_on ? 0 : 1); ++interval) {
      const RoadNode road_node = road.road_node(interval);
      if (road_node.on_ground && distance(road_node.at, at) <= radius_m &&
          context.costmap.obstacle({at, road_node.at}) == nullptr) {
        places.push_back({&road, interval, distance(road_node.at, at)});
      }
    }
  }
  std::ranges::stable_sort(places, {}, &Place::distance_m);
  std::vector<AccessEdge> access_edges;
  for (std::size_t i = 0; i < places.size(); i += 1 + places.size() / kMostWaysToRoads) {
    std::vector<AccessEdge> way;
    connect_off_road(context, end, kRole,
                     {.road_node = context.roads.road_node(*places[i].road, places[i].interval)}, way);
    if (!way.empty() && !std::isnan(way.front().road_node.height_m)) {
      add_for_road(context, *places[i].road, places[i].interval, kRole, way.front(), access_edges);
    }
  }
  keep_passable(context, access_edges);
  return access_edges;
}

std::vector<AccessEdge> edges_off_road(QueryContext& context, const Endpoint& end, EndpointRole role,
                                       const std::vector<RoadSegment>& roads) {
  std::vector<AccessEdge> access_edges;
  for (const RoadSegment& road : roads) {
    for_each_road_node_near(context, road, end.point.at, context.grid.spacing_m(),
                            [&](const RoadNode& road_node, int) {
                              connect_off_road(context, end, role, {.road_node = road_node}, access_edges);
                            });
  }
  keep_passable(context, access_edges);
  std::ranges::copy(edges_to_grid(context, end, role), std::back_inserter(access_edges));
  const double penalty = verge_cost(context, end, role);
  for (AccessEdge& edge : access_edges) {
    edge.penalty = penalty;
    edge.cost += penalty;
  }
  if (role == EndpointRole::kStart || !end.candidates.empty() || access_edges.empty() ||
      context.roads.empty() || context.permissions.mobility().verge_penalty_s == 0) {
    return access_edges;
  }
  std::vector<AccessEdge> from_lanes;
  for (double radius_m = kFirstRadiusM; from_lanes.empty() && radius_m <= kLastRadiusM; radius_m *= 2) {
    from_lanes = edges_from_lanes(context, end, radius_m);
  }
  std::ranges::copy(from_lanes, std::back_inserter(access_edges));
  return access_edges;
}

}  // namespace

double verge_cost(QueryContext& context, const Endpoint& end, EndpointRole role) {
  const auto cost = role == EndpointRole::kStart ? leaving_cost : joining_cost;
  double least = end.candidates.empty() ? 0 : SearchArea::kUnbounded;
  for (const RoadCandidate& candidate : end.candidates) {
    least = std::min(least, cost(context, *candidate.road.feature));
  }
  return least;
}

void face(QueryContext& context, Endpoint& end, double heading_deg, bool is_at_rest) {
  constexpr double kAlongCosine = 0.5;
  const PlanePoint heading = context.frame.direction(end.point.at, heading_deg);
  const auto cosine = [&](const AccessEdge& edge) { return dot(edge.lane_heading, heading); };
  if (std::ranges::none_of(end.access_edges,
                           [&](const AccessEdge& edge) { return cosine(edge) > kAlongCosine; })) {
    return;
  }
  std::erase_if(end.access_edges, [&](const AccessEdge& edge) {
    return edge.lane_heading != PlanePoint{} && std::abs(cosine(edge)) <= kAlongCosine;
  });
  for (AccessEdge& edge : end.access_edges) {
    const double turning = cosine(edge) < 0 ? (is_at_rest ? junction_cost(context, std::numbers::pi)
                                                          : turning_round_cost(context))
                                            : 0;
    edge.penalty += turning;
    edge.cost += turning;
  }
}

void add_merging_edges(QueryContext& context, Endpoint& start, double heading_deg) {
  constexpr double kBesideM = 12;
  constexpr double kAheadM = 70;
  constexpr double kMergingCosine = 0.93;
  if (!start.candidates.empty() || !start.is_open || context.permissions.mobility().verge_penalty_s == 0) {
    return;
  }
  const PlanePoint at = start.point.at;
  const PlanePoint heading = context.frame.direction(at, heading_deg);
  std::vector<AccessEdge> merging;
  for (const RoadSegment& road : context.roads.near(PlaneBox{at, at}.grown(kAheadM))) {
    const PlanePoint along = unit(road.to.at - road.from.at);
    const bool forward = dot(along, heading) > 0;
    if (!has_lanes(context, road) || std::abs(dot(along, heading)) < kMergingCosine ||
        std::abs(cross(along, at - road.from.at)) > kBesideM) {
      continue;
    }
    for_each_road_node_near(context, road, at, kAheadM, [&](const RoadNode& road_node, int interval) {
      std::vector<AccessEdge> way;
      if (dot(unit(road_node.at - at), heading) >= kMergingCosine) {
        connect_off_road(context, start, EndpointRole::kStart,
                         {.road_node = road_node, .penalty = joining_cost(context, *road.feature)}, way);
      }
      if (!way.empty()) {
        add_for_lanes(context, road, interval, forward, EndpointRole::kStart, way.front(), merging);
      }
    });
  }
  keep_passable(context, merging);
  // A driver would not swerve to save a few metres of verge, so no other way may seem cheaper than merging.
  const double least = merging.empty() ? 0 : std::ranges::min(merging, {}, &AccessEdge::cost).cost;
  for (AccessEdge& edge : start.access_edges) {
    edge.penalty += least;
    edge.cost += least;
  }
  std::ranges::copy(merging, std::back_inserter(start.access_edges));
}

void keep_passable(QueryContext& context, std::vector<AccessEdge>& access_edges) {
  std::vector<RouteSegment> segments(access_edges.size());
  std::ranges::transform(access_edges, segments.begin(), &AccessEdge::segment);
  const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
  for (std::size_t i = 0; i < access_edges.size(); ++i) {
    access_edges[i].cost = prices[i].cost + access_edges[i].penalty;
  }
  std::erase_if(access_edges, [](const AccessEdge& edge) { return std::isinf(edge.cost); });
}

void add_edges_along(QueryContext& context, const Endpoint& end, const RoadCandidate& candidate,
                     EndpointRole role, std::vector<AccessEdge>& access_edges) {
  const RoadSegment& road = candidate.road;
  for (const bool ahead : {false, true}) {
    const int interval = road.interval_at(candidate.fraction) + static_cast<int>(ahead);
    const RoadNode road_node = context.roads.road_node(road, interval);
    const bool forward = ahead == (role == EndpointRole::kStart);
    const AccessEdge edge{.road_node = road_node,
                          .segment = role == EndpointRole::kStart
                                         ? segment_along(road, forward, end.as_road_node(), road_node)
                                         : segment_along(road, forward, road_node, end.as_road_node()),
                          .off_centre = end.point.at - candidate.foot()};
    // An endpoint on a road node may use it whichever way the traffic runs.
    if (distance(road_node.at, end.point.at) < kTouchM &&
        !context.costmap.is_closed({road_node.at, road_node.at})) {
      add_for_road(context, road, interval, role, edge, access_edges);
    } else if (is_barred(context, road, forward, edge.segment)) {
      continue;
    } else if (has_lanes(context, road)) {
      add_for_lanes(context, road, interval, forward, role, edge, access_edges);
    } else {
      access_edges.push_back(edge);
    }
  }
}

void add_access_edges(QueryContext& context, Endpoint& end, EndpointRole role,
                      const std::vector<RoadSegment>& roads) {
  for (const RoadCandidate& candidate : end.candidates) {
    add_edges_along(context, end, candidate, role, end.access_edges);
  }
  keep_passable(context, end.access_edges);
  if (end.is_open) {
    std::ranges::copy(edges_off_road(context, end, role, roads), std::back_inserter(end.access_edges));
  }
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
    for_each_road_node_near(context, road, centre, radius_m, [&](const RoadNode& road_node, int interval) {
      if (!context.costmap.is_closed({road_node.at, road_node.at})) {
        add_for_road(context, road, interval, EndpointRole::kGoal, {.road_node = road_node}, access_edges);
      }
    });
  }
  for (AccessEdge& edge : access_edges) {
    edge.segment = {edge.road_node.at, edge.road_node.at};
  }
  return access_edges;
}

}  // namespace overland
