#include "planner/smoothing/reference_line.h"

#include <algorithm>
#include <cmath>

#include "planner/costmap/lane_offset.h"
#include "planner/smoothing/turn_meter.h"

namespace overland {

ReferenceLine::ReferenceLine(const Route& route, QueryContext& context)
    : route_(route),
      context_(context),
      along_m_(route.size()),
      turns_(route.size()),
      stray_m_(furthest_from_road_m(context.permissions.mobility()) - kUnmeasuredM),
      turning_limits_(context.slopes.limits().at_a_point()) {
  for (std::size_t i = 1; i < route.size(); ++i) {
    along_m_[i] = along_m_[i - 1] + distance(route[i - 1].at, route[i].at);
    turns_[i] =
        i + 1 < route.size() ? turn_between(route[i].at - route[i - 1].at, route[i + 1].at - route[i].at) : 0;
    const auto [from, to] = centre_of(i - 1);
    centres_.push_back({from, to - from, from == to ? 0 : 1 / dot(to - from, to - from)});
  }
}

std::size_t ReferenceLine::segment_at(double along_m) const {
  return std::upper_bound(along_m_.begin() + 1, along_m_.end() - 1, along_m) - along_m_.begin() - 1;
}

Waypoint ReferenceLine::corner_at(std::size_t corner) const {
  Waypoint point = route_[corner];
  point.along_m = along_m_[corner];
  return point;
}

double ReferenceLine::bend_m(std::size_t corner) const {
  // A driver smooths over anything shorter, however densely the road is drawn.
  constexpr double kShortestBendM = 12;
  const double before_m = along_m_[corner] - along_m_[corner - 1];
  const double after_m = along_m_[corner + 1] - along_m_[corner];
  // The first segment may be only the last part of one.
  return std::max(kShortestBendM, ((corner == 1 ? std::max(before_m, after_m) : before_m) + after_m) / 2);
}

double ReferenceLine::mean_curvature(std::size_t corner, double reach_m) const {
  double turning = turns_[corner];
  const auto add = [&](std::size_t other) {
    const double weight = 1 - std::abs(along_m_[other] - along_m_[corner]) / reach_m;
    // A sharp corner gets an arc, and a speed, of its own.
    const bool counts = weight > 0 && std::abs(turns_[other]) <= kArcStep;
    turning += counts ? weight * turns_[other] : 0;
    return counts;
  };
  for (std::size_t other = corner - 1; other > 0 && add(other);) {
    --other;
  }
  for (std::size_t other = corner + 1; other + 1 < route_.size() && add(other);) {
    ++other;
  }
  return std::abs(turning) / reach_m;
}

Waypoint ReferenceLine::point_on(std::size_t segment, double along_m) const {
  const Waypoint& from = route_[segment];
  const Waypoint& to = route_[segment + 1];
  const double fraction = (along_m - along_m_[segment]) / (along_m_[segment + 1] - along_m_[segment]);
  return {.at = lerp(from.at, to.at, fraction),
          .height_m = std::lerp(from.height_m, to.height_m, static_cast<float>(fraction)),
          .control_point = false,
          .along_m = along_m,
          .grade = from.grade,
          .road = from.road};
}

// Of the segment's road, if it is on one.
PlaneSegment ReferenceLine::centre_of(std::size_t segment) const {
  const Waypoint& from = route_[segment];
  const Waypoint& to = route_[segment + 1];
  return from.road == nullptr ? PlaneSegment{from.at, to.at}
                              : PlaneSegment{from.at - from.off_centre, to.at - to.off_centre};
}

ReferenceLine::Foot ReferenceLine::nearest(PlanePoint point, bool roads_only) const {
  Foot best;
  double best_fraction = 0;
  for (std::size_t segment = first_segment_; segment <= last_segment_; ++segment) {
    const Centre& centre = centres_[segment];
    const PlanePoint offset = point - centre.from;
    const double fraction = std::min(std::max(dot(offset, centre.along) * centre.per_square_m, 0.0), 1.0);
    const PlanePoint gap = offset - fraction * centre.along;
    if (dot(gap, gap) < best.squared_gap && (!roads_only || route_[segment].road != nullptr)) {
      best = {.segment = segment, .squared_gap = dot(gap, gap)};
      best_fraction = fraction;
    }
  }
  // Kept off the segment's far end, so that the distance names this segment and not the next.
  best.along_m = along_m_[best.segment] +
                 std::min(best_fraction, 1 - 1e-6) * (along_m_[best.segment + 1] - along_m_[best.segment]);
  return best;
}

bool ReferenceLine::follows_road(const PlaneSegment& piece, const Foot& foot, Hazards avoided) {
  const Waypoint& segment = route_[foot.segment];
  if (segment.road == nullptr ||
      (segment.road->oneway != Oneway::kNo && dot(piece.to - piece.from, heading(foot.segment)) < 0)) {
    return false;
  }
  const auto is_near = [&](const Foot& near) { return near.squared_gap <= stray_m_ * stray_m_; };
  const bool is_well_within = std::sqrt(foot.squared_gap) + distance(piece.from, piece.to) / 2 <= stray_m_;
  if (!(is_well_within ||
        (is_near(foot) && is_near(nearest(piece.from, true)) && is_near(nearest(piece.to, true)))) ||
      context_.costmap.is_closed(piece)) {
    return false;
  }
  // What the road itself runs through, as a passage through a building, is no obstacle to it.
  const auto is_new_obstacle = [&](const ObstacleEdge& obstacle_edge) {
    const auto meets_road = [&](std::size_t i) {
      const PlaneSegment road = centre_of(i);
      return route_[i].road != nullptr &&
             context_.costmap.any_obstacle_edge(road, [&](const ObstacleEdge& other) {
               return other.feature == obstacle_edge.feature && other.stops(road, kSolid, 0);
             });
    };
    if (!obstacle_edge.stops(piece, avoided, 0)) {
      return false;
    }
    for (std::size_t i = first_segment_; i <= last_segment_; ++i) {
      if (meets_road(i)) {
        return false;
      }
    }
    return true;
  };
  return is_span(segment.road) || !context_.costmap.any_obstacle_edge(piece, is_new_obstacle);
}

// A mover that pays to leave a road does not do so to make a turn, except where the route leaves it anyway.
bool ReferenceLine::must_keep_to_road(const Foot& foot) const {
  const Mobility& mobility = context_.permissions.mobility();
  if (mobility.verge_penalty_s == 0) {
    return false;
  }
  const std::size_t first = segment_at(foot.along_m - 2 * mobility.turning_radius_m);
  const std::size_t last = segment_at(foot.along_m + 2 * mobility.turning_radius_m);
  return std::all_of(&route_[first], &route_[last + 1],
                     [](const Waypoint& segment) { return segment.road != nullptr; });
}

// The point that begins the piece, with the way that the piece is driven.
std::optional<Waypoint> ReferenceLine::lay_piece(const PlaneSegment& piece) {
  const PlanePoint middle = lerp(piece.from, piece.to, 0.5);
  const auto along_road = [&](const Foot& foot) {
    Waypoint point = point_on(foot.segment, foot.along_m);
    point.height_m -= point.grade * static_cast<float>(distance(piece.from, middle));
    return point;
  };
  const Foot foot = nearest(middle, false);
  if (!context_.area.contains(piece.to)) {
    return std::nullopt;
  }
  if (follows_road(piece, foot, kSolid)) {
    return along_road(foot);
  }
  if (is_span(route_[foot.segment].road) || must_keep_to_road(foot)) {
    return std::nullopt;
  }
  if (context_.permissions.may_leave_roads() && context_.costmap.obstacle(piece) == nullptr &&
      context_.costmap.area_at(piece.from) == nullptr) {
    return Waypoint{.along_m = foot.along_m};
  }
  // Turning off a road between obstacles, the verge serves as road, but gives no right to cross them.
  const Foot verge = nearest(middle, true);
  if (verge.segment != foot.segment && !is_span(route_[verge.segment].road) &&
      follows_road(piece, verge, kImpassable)) {
    return along_road(verge);
  }
  return std::nullopt;
}

// A curve may cut across a bend of the route, but must not jump on or off a bridge or tunnel by doing so.
bool ReferenceLine::is_continuous(const Waypoint& before, const Waypoint& after) const {
  return (!is_span(before.road) && !is_span(after.road)) ||
         std::abs(after.along_m - before.along_m) <= kJudgedPieceM + 2 * stray_m_;
}

bool ReferenceLine::may_join(const Waypoint& last, double along_m) const {
  return is_continuous(last, point_at(along_m));
}

std::optional<Route> ReferenceLine::lay(std::span<const Waypoint> curve, double from_m, double to_m) {
  first_segment_ = segment_at(from_m);
  last_segment_ = segment_at(to_m);
  const bool near_roads = std::any_of(&route_[first_segment_], &route_[last_segment_ + 1],
                                      [](const Waypoint& segment) { return segment.road != nullptr; });
  Route laid;
  Waypoint before = curve.front();
  for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
    const int pieces =
        near_roads ? 1 + static_cast<int>(distance(curve[i].at, curve[i + 1].at) / kJudgedPieceM) : 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const PlanePoint from = lerp(curve[i].at, curve[i + 1].at, static_cast<double>(piece) / pieces);
      std::optional<Waypoint> point =
          lay_piece({from, lerp(curve[i].at, curve[i + 1].at, (piece + 1.0) / pieces)});
      if (!point || !is_continuous(before, *point)) {
        return std::nullopt;
      }
      point->at = from;
      point->curvature = piece == 0 ? curve[i].curvature : 0;
      point->control_point = piece == 0 && curve[i].control_point;
      if (piece == 0 || point->road != before.road) {
        laid.push_back(*point);
      }
      before = *point;
    }
  }
  laid.push_back(before);
  laid.back().at = curve.back().at;
  laid.back().curvature = curve.back().curvature;
  laid.back().control_point = curve.back().control_point;

  std::vector<RouteSegment> off_road;
  for (std::size_t i = 0; i + 1 < laid.size(); ++i) {
    if (laid[i].road == nullptr) {
      off_road.push_back({laid[i].at, laid[i + 1].at});
    }
  }
  const auto is_refused = [](const SegmentPrice& price) { return std::isinf(price.cost); };
  if (!off_road.empty() &&
      std::ranges::any_of(context_.segments.price(off_road, turning_limits_), is_refused)) {
    return std::nullopt;
  }
  return laid;
}

}  // namespace overland
