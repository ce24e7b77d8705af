#include "planner/search/endpoint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "planner/costmap/lane_offset.h"
#include "planner/costmap/road_edges.h"
#include "planner/search/access_edges.h"

namespace overland {
namespace {

// Nearer a road than this, an endpoint is on it whatever else runs there.
constexpr double kOnCentreLineM = 0.5;

// A height that is nearer one level than another by less than this does not choose between them.
constexpr double kSameHeightM = 0.2;

// A deck that is nearer the ground than this is level with it.
constexpr double kLevelM = 1.5;

// A vehicle in an outer lane, or half way round a corner, is still on its road. This is a little less than a
// curve may stray, so that one can begin there.
double verge_reach_m(const QueryContext& context) {
  constexpr double kMarginM = 0.56;
  const Mobility& mobility = context.permissions.mobility();
  return std::max(context.roads.on_road_m(),
                  mobility.verge_penalty_s > 0 ? furthest_from_road_m(mobility) - kMarginM : 0);
}

// The roads that a point is on: at each level, all that are close, or else the nearest whose edge it is by.
std::vector<RoadCandidate> candidates_at(QueryContext& context, const std::vector<RoadSegment>& roads,
                                         PlanePoint at) {
  constexpr double kAsNearM = 1;
  std::vector<RoadCandidate> candidates;
  std::array<double, 2> nearest_m{SearchArea::kUnbounded,
                                  SearchArea::kUnbounded};  // On the ground, and off it.
  for (const RoadSegment& road : roads) {
    const RoadCandidate candidate{road, nearest_fraction(road.segment(), at)};
    const double gap_m = distance(at, candidate.foot());
    const bool has_verge = road.feature->kind == Kind::kRoad &&
                           (!is_span(road.feature) || 2 * gap_m < road.feature->road().carriageway_m);
    if (gap_m > (has_verge ? verge_reach_m(context) : context.roads.on_road_m()) ||
        road.feature->kind == Kind::kGate) {
      continue;
    }
    const auto lies_between = [&](const ObstacleEdge& obstacle_edge) {
      // A wood or a stream that is drawn into the carriageway does not cut a lane off from its road.
      const bool is_on_surface = road.feature->kind == Kind::kRoad &&
                                 gap_m <= std::min<double>(kOnRoadM, road.feature->road().carriageway_m / 2);
      return obstacle_edge.stops({at, candidate.foot()}, is_on_surface ? kSolid : kImpassable, 0);
    };
    if (gap_m <= kOnCentreLineM || context.resolution.thins_roads || is_span(road.feature) ||
        !context.costmap.any_obstacle_edge({at, candidate.foot()}, lies_between)) {
      candidates.push_back(candidate);
      double& nearest = nearest_m[static_cast<std::size_t>(is_span(road.feature))];
      nearest = std::min(nearest, gap_m);
    }
  }
  std::erase_if(candidates, [&](const RoadCandidate& candidate) {
    const double nearest = nearest_m[static_cast<std::size_t>(is_span(candidate.road.feature))];
    return distance(at, candidate.foot()) > std::max(context.roads.on_road_m(), nearest + kAsNearM);
  });
  return candidates;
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
    level->candidates.push_back(candidate);
  }
  return levels;
}

// Drops the levels whose roads run across a vehicle's nose, if one at much the same height runs along it.
void drop_crossing_roads(std::vector<Endpoint>& levels, PlanePoint nose, bool with_tunnels) {
  constexpr double kAlongCosine = 0.8;
  const auto runs_along = [&](const Endpoint& level) {
    return std::ranges::any_of(level.candidates, [&](const RoadCandidate& on) {
      return (with_tunnels || on.road.feature->level != Level::kTunnel) &&
             std::abs(dot(unit(on.road.to.at - on.road.from.at), nose)) > kAlongCosine;
    });
  };
  if (const auto along = std::ranges::find_if(levels, runs_along); along != levels.end()) {
    std::erase_if(levels, [&, height_m = along->point.height_m](const Endpoint& level) {
      return !level.candidates.empty() && !runs_along(level) &&
             std::abs(level.point.height_m - height_m) < kLevelM;
    });
  }
}

// Elevation data often shows no dip under a bridge, so that a height cannot tell its deck from the ground. A
// vehicle is then on whichever has the nearer road. The same goes for a shallow tunnel, if it has given its
// height.
void prefer_level_decks(std::vector<Endpoint>& levels, bool with_tunnels) {
  const auto gap_m = [](const Endpoint& level) {
    double least_m = SearchArea::kUnbounded;
    for (const RoadCandidate& candidate : level.candidates) {
      least_m = std::min(least_m, distance(level.point.at, candidate.foot()));
    }
    return least_m;
  };
  for (Endpoint& deck : std::span(levels).subspan(1)) {
    Endpoint& first = levels.front();
    if ((with_tunnels || deck.candidates.front().road.feature->level == Level::kBridge) &&
        std::abs(deck.point.height_m - first.point.height_m) < kLevelM && gap_m(deck) < gap_m(first)) {
      std::swap(deck, first);
    }
  }
}

// The first level wins unless another matches the vehicle's height better by this margin. On a hillside, a
// lane's height can be nearer the ground's than its own bridge's. So the margin is wide for a low bridge
// with no road beneath it.
double height_margin_m(const std::vector<Endpoint>& levels) {
  const auto is_at_its_end = [](const RoadCandidate& on) { return on.fraction <= 0 || on.fraction >= 1; };
  const auto has_no_road_past = [&](const Endpoint& level) {
    return std::ranges::all_of(level.candidates, is_at_its_end);
  };
  const Endpoint& first = levels.front();
  const bool is_only_road = !first.point.on_ground &&
                            first.candidates.front().road.feature->level == Level::kBridge &&
                            std::ranges::all_of(std::span(levels).subspan(1), has_no_road_past);
  return is_only_road ? kLevelM : kSameHeightM;
}

}  // namespace

Endpoint endpoint_at(QueryContext& context, PlanePoint at, std::optional<double> height_m, EndpointRole role,
                     std::optional<double> heading_deg) {
  const std::vector<RoadSegment> roads =
      context.roads.near(PlaneBox{at, at}.grown(std::max(verge_reach_m(context), context.grid.spacing_m())));
  std::vector<Endpoint> levels = levels_at(context, roads, at);
  const bool keeps_to_roads = context.permissions.mobility().verge_penalty_s > 0;
  if (keeps_to_roads) {
    if (heading_deg) {
      drop_crossing_roads(levels, context.frame.direction(at, *heading_deg), height_m.has_value());
    }
    prefer_level_decks(levels, height_m.has_value());
  }
  if (height_m) {
    Endpoint& nearest = *std::ranges::min_element(levels, {}, [&](const Endpoint& end) {
      const double margin_m = keeps_to_roads && &end == &levels.front() ? height_margin_m(levels) : 0;
      return std::isnan(end.point.height_m) ? SearchArea::kUnbounded
                                            : std::abs(end.point.height_m - *height_m) - margin_m;
    });
    add_access_edges(context, nearest, role, roads);
    if (!nearest.access_edges.empty()) {
      return std::move(nearest);
    }
  }
  for (Endpoint& level : levels) {
    if (level.point.on_ground || height_m || level.candidates.front().road.feature->level == Level::kBridge) {
      add_access_edges(context, level, role, roads);
    }
    if (!level.access_edges.empty()) {
      return std::move(level);
    }
  }
  return std::move(levels.front());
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
      const RouteSegment segment = segment_along(road, to > from, start.as_road_node(), goal.as_road_node());
      if (road.index == other.index && road.interval_at(from) == road.interval_at(to) &&
          !is_barred(context, road, to > from, segment)) {
        ways.push_back({.segment = segment});
      }
    }
  }
  if (start.is_open && goal.is_open && distance(way.from, way.to) < context.grid.spacing_m() &&
      context.costmap.obstacle(way) == nullptr) {
    ways.push_back({.segment = {way.from, way.to},
                    .penalty = start.candidates.empty() || goal.candidates.empty()
                                   ? 0
                                   : verge_cost(context, start, EndpointRole::kStart) +
                                         verge_cost(context, goal, EndpointRole::kGoal)});
  }
  keep_passable(context, ways);
  if (ways.empty()) {
    return std::nullopt;
  }
  const AccessEdge& best = *std::ranges::min_element(ways, {}, &AccessEdge::cost);
  PricedRoute direct{{start.point, goal.point}, best.cost};
  direct.route.front().road = best.segment.road;
  direct.route.front().grade = best.segment.grade;
  direct.route.front().penalty = static_cast<float>(best.penalty);
  for (const auto& [point, end] :
       {std::pair(&direct.route.front(), &start), std::pair(&direct.route.back(), &goal)}) {
    for (const RoadCandidate& candidate : end->candidates) {
      point->off_centre =
          candidate.road.feature == best.segment.road ? point->at - candidate.foot() : point->off_centre;
    }
  }
  return direct;
}

}  // namespace overland
