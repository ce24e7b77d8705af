#include "planner/endpoints/snap.h"
#include "planner/costmap/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

namespace overland {
namespace {

// Open ground is looked for on rings this far apart, or this share of their radius, with so many points each.
constexpr double kRingGapM = 0.25;
constexpr double kRingGrowth = 0.04;
constexpr int kRingPoints = 48;

// The nearest point of each road within a radius, nearest first.
std::vector<PlanePoint> road_points(QueryContext& context, PlanePoint at, double radius_m) {
  std::vector<PlanePoint> points;
  for (const RoadSegment& road : context.roads.near(PlaneBox{at, at}.grown(radius_m))) {
    const PlanePoint foot = lerp(road.from.at, road.to.at, nearest_fraction(road.segment(), at));
    if (distance(foot, at) <= radius_m && road.feature->level == Level::kGround) {
      points.push_back(foot);
    }
  }
  std::ranges::stable_sort(points, {}, [&](PlanePoint point) { return distance(point, at); });
  return points;
}

std::optional<Endpoint> nearest_on_road(QueryContext& context, PlanePoint at, EndpointRole role,
                                        double slack_m, const Control& control,
                                        const std::function<bool(const Endpoint&)>& accept) {
  double limit_m = kFrameReachM;
  double tried_m = -1;
  for (double radius_m = 50; tried_m < limit_m && !context.roads.empty(); radius_m *= 2) {
    for (const PlanePoint point : road_points(context, at, std::min(radius_m, limit_m))) {
      throw_if_stopped(control);
      if (distance(point, at) <= tried_m || distance(point, at) > limit_m) {
        continue;
      }
      if (Endpoint end = endpoint_at(context, point, std::nullopt, role); !end.access_edges.empty()) {
        limit_m = std::min(limit_m, distance(point, at) + slack_m);
        if (accept(end)) {
          return end;
        }
      }
    }
    tried_m = radius_m;
  }
  return std::nullopt;
}

// Whether a move leaves only the features that it starts in, and enters none.
class CrossingTest {
 public:
  CrossingTest(QueryContext& context, PlanePoint from) : context_(context), from_(from) {
    for (const Obstacle& area : context.costmap.tile_at(from).areas) {
      if (area.feature != nullptr && area.shape->contains(from)) {
        holders_.push_back(area.feature);
      }
    }
    if (const Obstacle* cell = context.costmap.area_at(from, kImpassable)) {
      holders_.push_back(cell->feature);
    }
  }

  bool crosses(PlanePoint to) const {
    return context_.costmap.any_obstacle_edge({from_, to}, [&](const ObstacleEdge& obstacle_edge) {
      // A point that is on a road has no side of it to keep to.
      const bool starts_on_it = squared_distance(obstacle_edge.segment, from_) < 1e-6;
      const bool meets = obstacle_edge.stops({from_, from_}, kImpassable, 0)
                             ? crossing(obstacle_edge.segment, {from_, to}).has_value()
                             : obstacle_edge.stops({from_, to}, kImpassable, 0);
      return meets && !starts_on_it && std::ranges::find(holders_, obstacle_edge.feature) == holders_.end();
    });
  }

 private:
  QueryContext& context_;
  PlanePoint from_;
  std::vector<const Feature*> holders_;
};

}  // namespace

std::optional<Endpoint> nearest_endpoint(QueryContext& context, PlanePoint at, EndpointRole role,
                                         double radius_m, const Control& control,
                                         const std::function<bool(const Endpoint&)>& accept,
                                         double coarseness_m) {
  if (radius_m == 0) {
    return std::nullopt;
  }
  if (!context.permissions.may_leave_roads()) {
    return nearest_on_road(context, at, role, radius_m, control, accept);
  }
  const CrossingTest crossing_test(context, at);
  const std::vector<PlanePoint> on_roads = road_points(context, at, radius_m);
  auto next_on_road = on_roads.begin();
  std::set<std::pair<int, int>> squares_tried;
  const auto square_of = [&](PlanePoint point) {
    return std::pair(floor_to_int((point.x - at.x) / coarseness_m),
                     floor_to_int((point.y - at.y) / coarseness_m));
  };
  std::vector<PlanePoint> candidates;
  for (double ring_m = 0; ring_m < radius_m;) {
    throw_if_stopped(control);
    ring_m = std::min(radius_m, ring_m + std::max(kRingGapM, kRingGrowth * ring_m));
    candidates.clear();
    while (next_on_road != on_roads.end() && distance(*next_on_road, at) <= ring_m) {
      candidates.push_back(*next_on_road++);
    }
    for (int i = 0; i < kRingPoints; ++i) {
      const double angle = 2 * std::numbers::pi * i / kRingPoints;
      if (const PlanePoint point = at + ring_m * PlanePoint{std::sin(angle), std::cos(angle)};
          (coarseness_m == 0 || !squares_tried.contains(square_of(point))) &&
          context.costmap.is_open(point)) {
        if (coarseness_m > 0) {
          squares_tried.insert(square_of(point));
        }
        candidates.push_back(point);
      }
    }
    for (const PlanePoint point : candidates) {
      if (crossing_test.crosses(point)) {
        continue;
      }
      if (Endpoint end = endpoint_at(context, point, std::nullopt, role);
          !end.access_edges.empty() && accept(end)) {
        return end;
      }
    }
  }
  return std::nullopt;
}

std::string why_blocked(QueryContext& context, PlanePoint at) {
  if (context.costmap.area_at(at, kClosed) != nullptr) {
    return "lies in a closed zone";
  }
  if (!context.permissions.may_leave_roads()) {
    return "is not on a road that the entity may use";
  }
  if (const Obstacle* area = context.costmap.area_at(at, kImpassable)) {
    return "lies in " + describe(context.permissions.world(), *area->feature);
  }
  if (const ObstacleEdge* near = context.costmap.obstacle({at, at}, kImpassable)) {
    return fmt::format("lies within the clearance of {:g} m of {}", context.costmap.clearance_m(),
                       describe(context.permissions.world(), *near->feature));
  }
  if (!context.costmap.is_open(at)) {
    const Obstacle* area = context.costmap.area_at(at);
    const ObstacleEdge* edge = context.costmap.obstacle({at, at});
    if (area == nullptr && edge != nullptr && edge->hazards == kLostSpan) {
      return "lies by the lost bridge " + describe(context.permissions.world(), *edge->feature);
    }
    return "lies in " +
           describe_obstacle(context.permissions.world(),
                             area != nullptr ? area->hazards : (edge != nullptr ? edge->hazards : kVoid),
                             nullptr);
  }
  const PlanePoint corner = context.grid.point(context.grid.cell(at));
  const ObstacleEdge* beside = context.costmap.obstacle({at, corner}, kImpassable);
  return "is hemmed in by " +
         (beside != nullptr ? describe(context.permissions.world(), *beside->feature)
                            : describe_refusals(context.permissions.mobility(), context.slopes.limits()));
}

std::string note_closed_road(QueryContext& context, PlanePoint at) {
  for (const RoadSegment& road : context.roads.near(PlaneBox{at, at}.grown(kOnRoadM), true)) {
    if (!road.forward && !road.backward && squared_distance(road.segment(), at) <= kOnRoadM * kOnRoadM) {
      return fmt::format(" It lies on {}, which the entity may not use.",
                         describe_closed_road(context.permissions, *road.feature, true));
    }
  }
  return {};
}

}  // namespace overland
