#include "planner/run_out.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/costmap/directed_road.h"
#include "planner/costmap/lane_offset.h"
#include "planner/search/endpoint.h"
#include "planner/smoothing/carry_on.h"
#include "planner/smoothing/curves.h"
#include "planner/smoothing/lane_keeping.h"
#include "planner/smoothing/simplify.h"
#include "planner/smoothing/turns.h"
#include "planner/validation/path_validator.h"

namespace overland {
namespace {

constexpr double kMarginM = 0.2;
// The road this far beyond a run-out shapes its curve.
constexpr double kLookAheadM = 100;
// A run that is shorter than this is straight, even on a road that bends.
constexpr double kShortestAlongRoadM = 3;
// A road runs the entity's way, or goes on from another, if it is within the angle with this cosine.
constexpr double kAlongCosine = 0.5;

// Keeps whichever runs more nearly along a direction, if this one runs along it at all.
void keep_straighter(std::optional<DirectedRoad>& best, const DirectedRoad& other, PlanePoint direction,
                     double least_cosine) {
  if (dot(other.along(), direction) > (best ? dot(best->along(), direction) : least_cosine)) {
    best = other;
  }
}

std::optional<DirectedRoad> straightest_after(const DirectedRoad& in, QueryContext& context) {
  const std::vector<RoadSegment> roads =
      context.roads.near(PlaneBox{in.exit().at, in.exit().at}.grown(kTouchM));
  std::optional<DirectedRoad> best;
  for (const RoadSegment& road : roads) {
    const bool forward = road.from.key == in.exit().key;
    if (road.index != in.road.index && (forward || road.to.key == in.exit().key) &&
        (forward ? road.forward : road.backward) &&
        context.permissions.turn_restrictions()
                .turn({in.road.index, in.forward}, 0, {road.index, forward})
                .ban == nullptr) {
      keep_straighter(best, {road, forward}, in.along(), -kAlongCosine);
    }
  }
  return best;
}

// Shorter than `length_m` if the road ends first.
Route along_road(DirectedRoad heading, Waypoint start, double length_m, QueryContext& context) {
  PlanePoint at =
      lerp(heading.road.from.at, heading.road.to.at, nearest_fraction(heading.road.segment(), start.at));
  start.off_centre = start.at - at;
  Route route{start};
  for (std::optional<DirectedRoad> on = heading; on && length_m > 0; on = straightest_after(*on, context)) {
    const double step_m = std::min(length_m, distance(at, on->exit().at));
    const bool is_whole = step_m < length_m;
    route.back().road = on->road.feature;
    route.back().grade = on->grade();
    at = is_whole ? on->exit().at : at + step_m * on->along();
    length_m -= step_m;
    if (step_m >= kTouchM) {
      const bool on_ground = is_whole ? on->exit().on_ground : !is_span(on->road.feature);
      route.push_back({.at = at,
                       .height_m = context.roads.height_m(on->road, nearest_fraction(on->road.segment(), at),
                                                          at, on_ground),
                       .on_ground = on_ground});
    }
  }
  return route;
}

double length_of(std::span<const Waypoint> route) {
  double length_m = 0;
  for (std::size_t i = 1; i < route.size(); ++i) {
    length_m += distance(route[i - 1].at - route[i - 1].off_centre, route[i].at - route[i].off_centre);
  }
  return length_m;
}

// Up to a length, or to the first tight turn, where the entity stops anyway.
Route first_part_of(const Route& curve, double length_m) {
  Route part{curve.front()};
  for (std::size_t i = 1; i < curve.size() && length_m >= kMarginM / 2; ++i) {
    const double segment_m = distance(curve[i - 1].at, curve[i].at);
    if (segment_m > length_m) {
      const double share = length_m / segment_m;
      part.push_back(
          {.at = lerp(curve[i - 1].at, curve[i].at, share),
           .height_m = std::lerp(curve[i - 1].height_m, curve[i].height_m, static_cast<float>(share)),
           .on_ground = !is_span(curve[i - 1].road)});
      break;
    }
    part.push_back(curve[i]);
    length_m = curve[i].tight_turn ? 0 : length_m - segment_m;
  }
  part.back().reversing = part[part.size() - 2].reversing;
  return part;
}

class RunOut {
 public:
  RunOut(const PlanRequest& request, QueryContext& context, const Waypoint& start, const Control& control)
      : request_(request),
        context_(context),
        control_(control),
        speed_mps_(request.start_speed_mps.value_or(0)),
        length_m_(stopping_distance_m(context.permissions.mobility(), speed_mps_) + kMarginM),
        start_(
            endpoint_at(context, start.at, start.height_m, EndpointRole::kStart, request.start_heading_deg)),
        nose_(context.frame.direction(start.at, request.start_heading_deg.value_or(0))) {}

  tl::expected<Route, Collision> find() {
    std::optional<DirectedRoad> heading;
    for (const RoadCandidate& candidate : start_.candidates) {
      for (const bool forward : {true, false}) {
        if (forward ? candidate.road.forward : candidate.road.backward) {
          keep_straighter(heading, {candidate.road, forward}, nose_, kAlongCosine);
        }
      }
    }
    if (!heading || request_.start_reversing || length_m_ < kShortestAlongRoadM) {
      return in_the_open();
    }
    const Route route = along_road(*heading, start_.point, length_m_, context_);
    if (const std::optional<Collision> collision = collision_on(route)) {
      return tl::unexpected(*collision);
    }
    if (length_of(route) < length_m_ - kMarginM) {
      return tl::unexpected(
          collision_at(route.back().at, length_of(route), "comes to the end of the road that is open to it"));
    }
    return first_part_of(curve_along(along_road(*heading, start_.point, length_m_ + kLookAheadM, context_)),
                         length_m_);
  }

 private:
  Route curve_along(const Route& road) {
    const auto in_lane = [&](const Route& centre) {
      return request_.path.centre_line ? simplify_roads(centre)
                                       : keep_to_lanes(simplify_roads(centre), context_, true);
    };
    for (const Route& longer : routes_from_behind(road, context_)) {
      if (auto rest = carry_on(fit_turns(in_lane(longer), {}, context_, control_),
                               {start_.point, nose_, false}, context_)) {
        return *std::move(rest);
      }
    }
    return fit_turns(in_lane(road), {.start = nose_, .start_speed_mps = speed_mps_, .is_rolling = true},
                     context_, control_);
  }

  tl::expected<Route, Collision> in_the_open() {
    const Mobility& mobility = context_.permissions.mobility();
    const double sharpest =
        1 / std::max({1.0, mobility.turning_radius_m,
                      mobility.max_lateral_acceleration_mps2 > 0
                          ? speed_mps_ * speed_mps_ / mobility.max_lateral_acceleration_mps2
                          : 0});
    std::optional<Collision> straight_on;
    for (const double share : {0.0, 0.5, -0.5, 1.0, -1.0}) {
      Route route{start_.point};
      draw(route, nose_,
           std::array{Bend{share * sharpest, request_.start_reversing ? -length_m_ : length_m_}});
      for (Waypoint& point : route) {
        point.height_m = start_.point.height_m;
        point.on_ground = start_.point.on_ground;
        point.road = is_by_own_road(route) ? start_.candidates.front().road.feature : nullptr;
      }
      const std::optional<Collision> collision = collision_on(route);
      if (!collision) {
        return route;
      }
      straight_on = straight_on ? straight_on : collision;
    }
    return tl::unexpected(straight_on.value_or(Collision{}));
  }

  bool is_by_own_road(const Route& route) const {
    const double reach_m = furthest_from_road_m(context_.permissions.mobility());
    return length_m_ < kShortestAlongRoadM && !start_.candidates.empty() &&
           start_.candidates.front().road.feature->kind == Kind::kRoad &&
           squared_distance(start_.candidates.front().road.segment(), route.back().at) < reach_m * reach_m;
  }

  std::optional<Collision> collision_on(const Route& route) const {
    const PathValidator validator(context_, Strictness::kPlanning);
    const std::vector<PathSegment> path = segments_of(route);
    for (const auto find : {&PathValidator::obstacles, &PathValidator::slopes, &PathValidator::refusals}) {
      if (const std::vector<Violation> found = (validator.*find)(path); !found.empty()) {
        const auto [from, to] = path[found.front().segment].segment;
        const PlanePoint at = lerp(from, to, found.front().fraction);
        return collision_at(at,
                            length_of(std::span(route).first(found.front().segment + 1)) + distance(from, at),
                            found.front().why);
      }
    }
    return std::nullopt;
  }

  Collision collision_at(PlanePoint at, double ahead_m, const std::string& why) const {
    return {context_.frame.to_surface(at),
            fmt::format("At {:.1f} m/s the entity needs {:.0f} m to stop, and {:.0f} m ahead its path {}.",
                        speed_mps_, length_m_, ahead_m, why)};
  }

  const PlanRequest& request_;
  QueryContext& context_;
  const Control& control_;
  double speed_mps_;
  double length_m_;
  Endpoint start_;
  PlanePoint nose_;
};

}  // namespace

double stopping_distance_m(const Mobility& mobility, double speed_mps) {
  return mobility.max_braking_mps2 > 0 ? speed_mps * speed_mps / (2 * mobility.max_braking_mps2) : 0;
}

tl::expected<RouteSection, Collision> run_out(const PlanRequest& request, const QuerySettings& settings,
                                              const Waypoint& start, const Control& control) {
  const auto context = std::make_shared<QueryContext>(settings);
  return RunOut(request, *context, start, control).find().map([&](Route route) {
    return RouteSection{
        .settings = settings, .context = context, .route = std::move(route), .runs_out = true};
  });
}

}  // namespace overland
