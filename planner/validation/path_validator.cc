#include "planner/validation/path_validator.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/costmap/describe.h"
#include "planner/model/path.h"
#include "planner/validation/road_check.h"

namespace overland {
namespace {

// How much a change of plane can alter the gap between a path and an obstacle.
constexpr double kSlackM = 0.2;

// Calls `find(run)` for each run of off-road segments, and gathers what it finds.
template <class Find>
std::vector<Violation> find_off_road(std::span<const PathSegment> path, const Find& find) {
  std::vector<Violation> violations;
  for (std::size_t first = 0, end = 0; first < path.size(); first = ++end) {
    while (end < path.size() && is_off_road(path[end].way)) {
      ++end;
    }
    for (Violation& violation :
         end > first ? find(path.subspan(first, end - first)) : std::vector<Violation>()) {
      violation.segment += first;
      violations.push_back(std::move(violation));
    }
  }
  return violations;
}

}  // namespace

std::vector<PathSegment> segments_of(std::span<const Waypoint> route) {
  std::vector<PathSegment> segments;
  segments.reserve(route.size());
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    segments.push_back({{route[i].at, route[i + 1].at},
                        route[i].road != nullptr ? way_along(*route[i].road) : Way::kOffRoad,
                        route[i].reversing});
  }
  return segments;
}

bool hides_a_slope(QueryContext& context, const PlaneSegment& move) {
  const auto is_rough = [&](TileIndex tile) { return context.costmap.tile_at(tile).is_rough; };
  return !context.permissions.keep_outs().empty() && context.grid.any_tile(move, is_rough) &&
         !slope_violations(std::array{PathSegment{move}}, context.slopes, Strictness::kPlanning).empty();
}

const ObstacleEdge* PathValidator::edge_met(const PlaneSegment& move, Hazards avoided) const {
  const ObstacleEdge* met = nullptr;
  context_.costmap.any_obstacle_edge(move, [&](const ObstacleEdge& edge) {
    const double clearance_m = context_.costmap.clearance_m();
    met = edge.stops(move, avoided, clearance_m) &&
                  within(edge.segment, move, std::max(edge.reach_m(clearance_m) - kSlackM, 1e-3))
              ? &edge
              : nullptr;
    return met != nullptr;
  });
  return met;
}

std::string PathValidator::why(Hazards hazards, const Feature* feature) const {
  if (hazards == kVoid) {
    return "leaves the elevation data";
  }
  if (hazards == kClosedRoad || hazards == kLostSpan) {
    const bool forward = !context_.permissions.rules().follows(*feature, true);
    return "runs off road along " + describe_closed_road(context_.permissions, *feature, forward);
  }
  return (feature != nullptr ? "meets " : "enters ") +
         describe_obstacle(context_.permissions.world(), hazards, feature);
}

std::optional<Violation> PathValidator::obstacle_on(const PlaneSegment& move, Hazards avoided) const {
  Costmap& costmap = context_.costmap;

  if (const Obstacle* area = costmap.area_at(move.from, avoided);
      area != nullptr && costmap.obstacle({move.from, move.from}, avoided) == nullptr) {
    return Violation{.why = why(area->hazards, area->feature)};
  }
  if ((avoided & kVoid) != 0 && std::isnan(context_.elevation.height_m(move.from))) {
    return Violation{.why = why(kVoid, nullptr)};
  }
  const ObstacleEdge* met = edge_met(move, avoided);
  if (met == nullptr) {
    return std::nullopt;
  }
  constexpr int kHalvings = 16;
  double clear = 0;
  double blocked = 1;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (clear + blocked) / 2;
    const ObstacleEdge* sooner = edge_met({move.from, lerp(move.from, move.to, middle)}, avoided);
    (sooner != nullptr ? blocked : clear) = middle;
    met = sooner != nullptr ? sooner : met;
  }
  return Violation{.fraction = blocked, .why = why(met->hazards, met->feature)};
}

// Each segment of a zigzag may cross a closed road lawfully, and yet together they travel along it.
std::vector<Violation> PathValidator::zigzags_along_closed_roads(std::span<const PathSegment> run) const {
  constexpr double kLongestLegM = 15;
  constexpr double kFurthestM = 20;
  std::vector<Violation> violations;
  const Feature* road = nullptr;
  PlanePoint since;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const PlaneSegment& move = run[i].segment;
    const ObstacleEdge* touched = nullptr;
    if (distance(move.from, move.to) < kLongestLegM) {
      context_.costmap.any_obstacle_edge(move, [&](const ObstacleEdge& edge) {
        touched = edge.hazards == kClosedRoad && within(edge.segment, move, edge.radius_m) ? &edge : touched;
        return touched != nullptr && touched->feature == road;
      });
    }
    if (touched == nullptr || touched->feature != road) {
      road = touched != nullptr ? touched->feature : nullptr;
      since = move.to;
    } else if (const double margin = strictness_ == Strictness::kPlanning ? 1 : 3;
               distance(since, move.from) > margin * kFurthestM + 4 * touched->radius_m) {
      violations.push_back({i, 0, why(kClosedRoad, road)});
      since = move.to;
    }
  }
  return violations;
}

std::vector<Violation> PathValidator::obstacles(std::span<const PathSegment> path) const {
  std::vector<Violation> violations;
  bool was_blocked = false;
  for (std::size_t i = 0; i < path.size(); ++i) {
    std::optional<Violation> found;
    if (is_off_road(path[i].way)) {
      found = context_.permissions.may_leave_roads()
                  ? obstacle_on(path[i].segment, kOffRoadHazards & ~kKeepOut)
                  : Violation{.why = "leaves the roads"};
    } else if (context_.costmap.is_closed(path[i].segment)) {
      found = obstacle_on(path[i].segment, kClosed);
    }
    if (found && !was_blocked) {
      violations.push_back({i, found->fraction, found->why});
    }
    was_blocked = found.has_value();
  }
  if (!violations.empty()) {
    return violations;
  }
  return find_off_road(path,
                       [&](std::span<const PathSegment> run) { return zigzags_along_closed_roads(run); });
}

std::vector<Violation> PathValidator::slopes(std::span<const PathSegment> path) const {
  return find_off_road(path, [&](std::span<const PathSegment> run) {
    return slope_violations(run, context_.slopes, strictness_);
  });
}

std::vector<Violation> PathValidator::refusals(std::span<const PathSegment> path) const {
  constexpr double kPiecesPerWindow = 8;
  return find_off_road(path, [&](std::span<const PathSegment> run) {
    const double window_m = slope_window_m(context_.costmap.cell_size(run.front().segment));
    std::vector<RouteSegment> pieces;
    std::vector<Violation> places;
    for (std::size_t i = 0; i < run.size(); ++i) {
      const auto [from, to] = run[i].segment;
      const int count = 1 + static_cast<int>(distance(from, to) * kPiecesPerWindow / window_m);
      for (int piece = 0; piece < count; ++piece) {
        pieces.push_back({lerp(from, to, 1.0 * piece / count), lerp(from, to, (piece + 1.0) / count)});
        places.push_back({i, 1.0 * piece / count});
      }
    }
    const std::vector<SegmentPrice> prices = context_.segments.price(pieces, {});
    std::vector<Violation> violations;
    double refused_m = 0;
    for (std::size_t i = 0, first = 0; i < pieces.size(); ++i) {
      first = refused_m == 0 ? i : first;
      refused_m = std::isinf(prices[i].cost) ? refused_m + distance(pieces[i].from, pieces[i].to) : 0;
      if (refused_m > (strictness_ == Strictness::kPlanning ? 0.7 : 1) * window_m) {
        violations.push_back(places[(first + i) / 2]);
        violations.back().why = "crosses ground that the metric refuses";
        refused_m = 0;
      }
    }
    return violations;
  });
}

std::optional<Violation> PathValidator::first_violation(std::span<const PathSegment> path,
                                                        const Control& control) const {
  std::optional<Violation> first = first_road_violation(path, context_, control);
  for (const auto find : {&PathValidator::obstacles, &PathValidator::slopes, &PathValidator::refusals}) {
    throw_if_stopped(control);
    if (control.on_progress) {
      control.on_progress({});
    }
    // The ground inside an obstacle is often steep or refused too, but naming the obstacle
    // helps the user more.
    const std::size_t end =
        !first ? path.size() : first->segment + static_cast<std::size_t>(find == &PathValidator::obstacles);
    if (const std::vector<Violation> found = (this->*find)(path.first(end)); !found.empty()) {
      first = found.front();
    }
  }
  return first;
}

}  // namespace overland
