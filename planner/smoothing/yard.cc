#include "planner/smoothing/yard.h"

#include <algorithm>
#include <cmath>

#include "planner/costmap/lane_offset.h"

namespace overland {

Yard::Yard(std::span<const Waypoint> part, QueryContext& context)
    : context_(context), stray_m_(furthest_from_road_m(context.permissions.mobility()) - kUnmeasuredM) {
  const Permissions& permissions = context.permissions;
  const bool is_on_roads =
      std::all_of(part.begin(), part.end() - 1, [](const Waypoint& point) { return point.road != nullptr; });
  may_leave_roads_ = permissions.may_leave_roads() && !(is_on_roads && permissions.keeps_to_roads());
  PlaneBox box{part.front().at, part.front().at};
  for (const Waypoint& point : part) {
    box = box.with(point.at);
  }
  if (std::any_of(part.begin(), part.end() - 1,
                  [](const Waypoint& point) { return point.road != nullptr; })) {
    roads_ = context.roads.near(box.grown(2 * permissions.mobility().turning_radius_m + stray_m_));
  }
  std::erase_if(roads_, [&](const RoadSegment& road) {
    const bool is_own = std::ranges::find(part, road.feature, &Waypoint::road) != part.end();
    return road.feature->kind != Kind::kRoad || is_span(road.feature) ||
           !(is_own || (road.forward && road.backward));
  });
}

const RoadSegment* Yard::road_under(const PlaneSegment& piece) const {
  const auto nearest_to = [&](PlanePoint point) {
    const RoadSegment* nearest = nullptr;
    double least = stray_m_ * stray_m_;
    for (const RoadSegment& road : roads_) {
      if (const double squared_m = squared_distance(road.segment(), point); squared_m <= least) {
        least = squared_m;
        nearest = &road;
      }
    }
    return nearest;
  };
  return nearest_to(piece.to) != nullptr && nearest_to(piece.from) != nullptr
             ? nearest_to(lerp(piece.from, piece.to, 0.5))
             : nullptr;
}

// Tests the middle and both flanks of the body, all along the piece.
bool Yard::body_is_clear(const PlaneSegment& piece) {
  const Mobility& mobility = context_.permissions.mobility();
  const PlanePoint overhang = mobility.length_m / 2 * unit(piece.to - piece.from);
  const PlaneSegment body{piece.from - overhang, piece.to + overhang};
  const PlanePoint aside = mobility.width_m / 2 * to_the_right(unit(piece.to - piece.from));
  return std::ranges::none_of(std::array{0.0, 1.0, -1.0}, [&](double side) {
    const PlaneSegment flank{body.from + side * aside, body.to + side * aside};
    return context_.costmap.any_obstacle_edge(flank, [&](const ObstacleEdge& edge) {
      const bool is_water = edge.feature != nullptr &&
                            (edge.feature->kind == Kind::kRiver || edge.feature->kind == Kind::kWater);
      return edge.stops(flank, kSolid | kLostSpan | (is_water && side == 0 ? kImpassable : 0), 0);
    });
  });
}

std::optional<Route> Yard::lay(std::span<const Waypoint> curve) {
  Route laid;
  for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
    const int pieces = 1 + static_cast<int>(distance(curve[i].at, curve[i + 1].at) / kJudgedPieceM);
    for (int piece = 0; piece < pieces; ++piece) {
      const PlaneSegment move{lerp(curve[i].at, curve[i + 1].at, 1.0 * piece / pieces),
                              lerp(curve[i].at, curve[i + 1].at, (piece + 1.0) / pieces)};
      const RoadSegment* const road = road_under(move);
      const bool is_open = road != nullptr ? !context_.costmap.is_closed(move)
                                           : may_leave_roads_ && context_.costmap.is_clear(move) &&
                                                 context_.costmap.crossing_penalty_s(move) == 0;
      if (!is_open || move.from == move.to || !context_.area.contains(move.to) || !body_is_clear(move)) {
        return std::nullopt;
      }
      const Feature* const feature = road != nullptr ? road->feature : nullptr;
      if (piece == 0 || feature != laid.back().road) {
        Waypoint& point = laid.emplace_back(
            piece == 0 ? curve[i]
                       : Waypoint{.at = move.from, .reversing = curve[i].reversing, .control_point = false});
        point.road = feature;
        point.grade = road != nullptr
                          ? road->grade * static_cast<float>(dot(unit(move.to - move.from),
                                                                 unit(road->to.at - road->from.at)))
                          : 0;
      }
    }
  }
  laid.push_back(curve.back());
  laid.back().road = laid.size() > 1 ? laid[laid.size() - 2].road : nullptr;
  return laid;
}

}  // namespace overland
