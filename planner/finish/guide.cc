#include "planner/finish/guide.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// Near a line, a curve is judged in pieces no longer than this.
constexpr double kPieceM = 2;

// Between the points that are measured, a piece can be this much further from the line.
constexpr double kUnmeasuredM = 0.55;

// A switchback turns through the fall line, which may be as steep as any slope that the entity can stand on
// at some heading. Whether the turn as a whole keeps the limits is judged afterwards, over a longer stretch.
SlopeLimits limits_in_a_turn(const SlopeLimits& limits) {
  const float gentlest = std::min(limits.up, limits.down);
  const float steepest = std::max(std::max(limits.up, limits.down),
                                  1.2F * std::hypot(gentlest, std::min(limits.side, 2 * gentlest)));
  return {.up = steepest, .down = steepest};
}

}  // namespace

Guide::Guide(const Route& route, Ground& ground)
    : route_(route),
      ground_(ground),
      along_m_(route.size()),
      stray_m_(std::max(5.0, ground.permissions.mobility().turning_radius_m / 2) - kUnmeasuredM),
      turning_limits_(limits_in_a_turn(ground.slope_limits)) {
  for (std::size_t i = 1; i < route.size(); ++i) {
    along_m_[i] = along_m_[i - 1] + distance(route[i - 1].at, route[i].at);
  }
}

std::size_t Guide::leg_at(double along_m) const {
  return std::upper_bound(along_m_.begin() + 1, along_m_.end() - 1, along_m) - along_m_.begin() - 1;
}

Waypoint Guide::corner_at(std::size_t corner) const {
  Waypoint point = route_[corner];
  point.along_m = along_m_[corner];
  return point;
}

double Guide::turn_at(std::size_t corner) const {
  const bool is_end = corner == 0 || corner + 1 == route_.size();
  return is_end ? 0 : turn_between(heading(corner - 1), heading(corner));
}

Waypoint Guide::point_at(double along_m) const {
  const std::size_t leg = leg_at(along_m);
  const Waypoint& from = route_[leg];
  const Waypoint& to = route_[leg + 1];
  const double fraction = (along_m - along_m_[leg]) / (along_m_[leg + 1] - along_m_[leg]);
  return {.at = lerp(from.at, to.at, fraction),
          .height_m = std::lerp(from.height_m, to.height_m, static_cast<float>(fraction)),
          .control_point = false,
          .along_m = along_m,
          .grade = from.grade,
          .line = from.line};
}

Guide::Foot Guide::nearest(PlanePoint point, bool lines_only) const {
  Foot best;
  for (std::size_t leg = first_leg_; leg <= last_leg_; ++leg) {
    const PlaneSegment segment{route_[leg].at, route_[leg + 1].at};
    const double fraction = nearest_fraction(segment, point);
    const PlanePoint gap = point - lerp(segment.from, segment.to, fraction);
    if (dot(gap, gap) < best.squared_gap && (!lines_only || route_[leg].line != nullptr)) {
      // Kept off the leg's far end, so that the distance names this leg and not the next.
      best = {leg, std::lerp(along_m_[leg], along_m_[leg + 1], std::min(fraction, 1 - 1e-6)), dot(gap, gap)};
    }
  }
  return best;
}

bool Guide::follows_line(const PlaneSegment& piece, const Foot& foot, Hazards avoided) {
  const Waypoint& leg = route_[foot.leg];
  if (leg.line == nullptr ||
      (leg.line->oneway != Oneway::kNo && dot(piece.to - piece.from, heading(foot.leg)) < 0)) {
    return false;
  }
  const auto is_near = [&](const Foot& near) {
    const double stray_m =
        stray_m_ - std::max(route_[near.leg].off_centre_m, route_[near.leg + 1].off_centre_m);
    return near.squared_gap <= stray_m * stray_m;
  };
  if (!is_near(foot) || !is_near(nearest(piece.from, true)) || !is_near(nearest(piece.to, true)) ||
      ground_.is_shut(piece)) {
    return false;
  }
  // What the line itself runs through, as a passage through a building, is no obstacle to it.
  const auto is_new_obstacle = [&](const Outline& outline) {
    const auto meets_line = [&](std::size_t i) {
      const PlaneSegment line{route_[i].at, route_[i + 1].at};
      return route_[i].line != nullptr && ground_.scenery.any_outline(line, [&](const Outline& other) {
        return other.feature == outline.feature && other.stops(line, kSolid, 0);
      });
    };
    if (!outline.stops(piece, avoided, 0)) {
      return false;
    }
    for (std::size_t i = first_leg_; i <= last_leg_; ++i) {
      if (meets_line(i)) {
        return false;
      }
    }
    return true;
  };
  return is_span(leg.line) || !ground_.scenery.any_outline(piece, is_new_obstacle);
}

// The point that begins the piece, with the way that the piece is driven.
std::optional<Waypoint> Guide::lay_piece(const PlaneSegment& piece) {
  const PlanePoint middle = lerp(piece.from, piece.to, 0.5);
  const auto along_line = [&](const Foot& foot) {
    Waypoint point = point_at(foot.along_m);
    point.height_m -= point.grade * static_cast<float>(distance(piece.from, middle));
    return point;
  };
  const Foot foot = nearest(middle, false);
  if (!ground_.region.contains(piece.to)) {
    return std::nullopt;
  }
  if (follows_line(piece, foot, kSolid)) {
    return along_line(foot);
  }
  if (is_span(route_[foot.leg].line)) {
    return std::nullopt;
  }
  if (ground_.permissions.may_leave_lines() && ground_.scenery.obstacle(piece) == nullptr &&
      ground_.scenery.area_at(piece.from) == nullptr) {
    return Waypoint{.along_m = foot.along_m};
  }
  // Turning off a road between obstacles, the verge serves as road, but gives no right to cross them.
  const Foot verge = nearest(middle, true);
  if (verge.leg != foot.leg && !is_span(route_[verge.leg].line) && follows_line(piece, verge, kImpassable)) {
    return along_line(verge);
  }
  return std::nullopt;
}

// A curve may cut across a bend of the route, but must not jump on or off a bridge or tunnel by doing so.
bool Guide::is_continuous(const Waypoint& before, const Waypoint& after) const {
  return (!is_span(before.line) && !is_span(after.line)) ||
         std::abs(after.along_m - before.along_m) <= kPieceM + 2 * stray_m_;
}

bool Guide::may_join(const Waypoint& last, double along_m) const {
  return is_continuous(last, point_at(along_m));
}

std::optional<Route> Guide::lay(std::span<const Waypoint> curve, double from_m, double to_m) {
  first_leg_ = leg_at(from_m);
  last_leg_ = leg_at(to_m);
  const bool near_lines = std::any_of(&route_[first_leg_], &route_[last_leg_ + 1],
                                      [](const Waypoint& leg) { return leg.line != nullptr; });
  Route laid;
  Waypoint before = curve.front();
  for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
    const int pieces =
        near_lines ? 1 + static_cast<int>(distance(curve[i].at, curve[i + 1].at) / kPieceM) : 1;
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
      if (piece == 0 || point->line != before.line) {
        laid.push_back(*point);
      }
      before = *point;
    }
  }
  laid.push_back(before);
  laid.back().at = curve.back().at;
  laid.back().curvature = curve.back().curvature;
  laid.back().control_point = curve.back().control_point;

  std::vector<Leg> off_road;
  for (std::size_t i = 0; i + 1 < laid.size(); ++i) {
    if (laid[i].line == nullptr) {
      off_road.push_back({laid[i].at, laid[i + 1].at});
    }
  }
  const auto is_refused = [](const LegPrice& price) { return std::isinf(price.cost); };
  if (!off_road.empty() && std::ranges::any_of(ground_.legs.price(off_road, turning_limits_), is_refused)) {
    return std::nullopt;
  }
  return laid;
}

}  // namespace overland
