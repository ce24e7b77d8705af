#include "planner/smoothing/carry_on.h"

#include <algorithm>

#include "planner/costmap/directed_road.h"
#include "planner/costmap/lane_offset.h"
#include "planner/smoothing/turn_meter.h"

namespace overland {
namespace {

// A route is lengthened by this much and this many turning radii. Within the last, each way into a junction
// is tried.
constexpr double kBehindM = 80;
constexpr double kBehindInRadii = 8;
constexpr double kBranchingInRadii = 4;
constexpr std::size_t kMostRoutes = 4;
constexpr double kMostAsideM = 1.5;
// A vehicle that is beside the curve comes back to it by a metre in this many.
constexpr double kEasing = 20;

// Straightest first.
std::vector<DirectedRoad> roads_into(const DirectedRoad& out, QueryContext& context) {
  std::vector<DirectedRoad> found;
  for (const RoadSegment& road :
       context.roads.near(PlaneBox{out.entry().at, out.entry().at}.grown(kTouchM))) {
    const DirectedRoad in{road, road.to.key == out.entry().key};
    if (road.index != out.road.index && road.feature->kind == Kind::kRoad &&
        in.exit().key == out.entry().key && in.is_open() && distance(road.from.at, road.to.at) > 0) {
      found.push_back(in);
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [&](const DirectedRoad& in) { return dot(in.along(), out.along()); });
  return found;
}

// Whether a walk back round a roundabout is about to come to the road that it began on, from just ahead.
bool has_come_round(const Route& so_far, const DirectedRoad& next) {
  constexpr double kJustAheadM = 15;
  const PlanePoint ahead = next.entry().at - so_far.front().at;
  return so_far.size() > 2 && length(ahead) < kJustAheadM &&
         dot(next.along(), so_far[0].at - so_far[1].at) > 0 && dot(next.along(), ahead) >= 0;
}

// Appends each way back from a road's entry. A way runs backwards, and `so_far` leads to that road from the
// `first`.
void walk_back(const DirectedRoad& on, SegmentIndex first, Route so_far, double behind_m,
               QueryContext& context, std::vector<Route>& ways) {
  const RoadNode& entry = on.entry();
  so_far.push_back(
      {.at = entry.at,
       .height_m = context.roads.height_m(on.road, on.forward ? 0 : 1, entry.at, entry.on_ground),
       .on_ground = entry.on_ground,
       .grade = on.grade(),
       .road = on.road.feature});
  const double radius_m = context.permissions.mobility().turning_radius_m;
  std::vector<DirectedRoad> before =
      behind_m < kBehindM + kBehindInRadii * radius_m ? roads_into(on, context) : std::vector<DirectedRoad>();
  std::erase_if(before,
                [&](const DirectedRoad& in) { return in.road.index == first || has_come_round(so_far, in); });
  if (before.empty()) {
    ways.push_back(std::move(so_far));
    return;
  }
  before.resize(behind_m < kBranchingInRadii * radius_m ? before.size() : 1);
  for (auto in = before.begin(); in != before.end() && ways.size() < kMostRoutes; ++in) {
    // The walk ends even where a road is drawn in tiny steps.
    walk_back(*in, first, so_far, behind_m + std::max(0.5, distance(in->entry().at, entry.at)), context,
              ways);
  }
}

std::optional<DirectedRoad> first_road_of(const Route& route, QueryContext& context) {
  const PlaneSegment first{route[0].at - route[0].off_centre, route[1].at - route[1].off_centre};
  const PlanePoint middle = lerp(first.from, first.to, 0.5);
  for (const RoadSegment& road : context.roads.near(PlaneBox{middle, middle}.grown(kTouchM))) {
    if (road.feature == route[0].road && squared_distance(road.segment(), middle) < kTouchM * kTouchM) {
      return DirectedRoad{road, dot(road.to.at - road.from.at, first.to - first.from) > 0};
    }
  }
  return std::nullopt;
}

// Moves a curve's first point by an offset, and those after it by less and less. False if that takes it off
// its road.
bool ease(Route& curve, PlanePoint offset, QueryContext& context) {
  const double reach_m = furthest_from_road_m(context.permissions.mobility()) - 0.5;
  const double easing_m = kEasing * length(offset);
  double along_m = 0;
  for (std::size_t i = 0; i + 1 < curve.size() && along_m < easing_m; ++i) {
    const double share = 1 - along_m / easing_m;
    along_m += distance(curve[i].at, curve[i + 1].at);
    const PlanePoint at = curve[i].at = curve[i].at + share * offset;
    const auto is_near = [&](const RoadSegment& road) {
      return squared_distance(road.segment(), at) < reach_m * reach_m;
    };
    const PlaneSegment move{at, curve[i + 1].at};
    if (length(offset) > kTouchM && curve[i].road != nullptr &&
        (std::ranges::none_of(context.roads.near(PlaneBox{at, at}.grown(reach_m)), is_near) ||
         (!is_span(curve[i].road) && context.costmap.obstacle(move, kSolid | kClosed) != nullptr))) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Route> routes_from_behind(const Route& route, QueryContext& context) {
  const bool starts_on_road = route.size() > 1 && route.front().road != nullptr &&
                              context.permissions.mobility().turning_radius_m > 0;
  const std::optional<DirectedRoad> first = starts_on_road ? first_road_of(route, context) : std::nullopt;
  std::vector<Route> routes;
  if (first) {
    walk_back(*first, first->road.index, {}, distance(first->entry().at, route.front().at), context, routes);
  }
  for (Route& way : routes) {
    std::ranges::reverse(way);
    way.insert(way.end(), route.begin() + 1, route.end());
  }
  return routes;
}

std::optional<Route> carry_on(const Route& curve, const Underway& vehicle, QueryContext& context) {
  constexpr double kShortestFirstM = 0.05;
  const double furthest_m = 4 * (kBehindM + kBehindInRadii * context.permissions.mobility().turning_radius_m);
  std::optional<std::size_t> best;
  double least_m = kMostAsideM;
  PlanePoint foot;
  double along_m = 0;  // Since the first match.
  for (std::size_t i = 0; i + 1 < curve.size() && (!best || along_m < furthest_m); ++i) {
    const PlaneSegment segment{curve[i].at, curve[i + 1].at};
    const PlanePoint nearest = lerp(segment.from, segment.to, nearest_fraction(segment, vehicle.start.at));
    const PlanePoint nose = (curve[i].reversing ? -1 : 1) * (segment.to - segment.from);
    along_m += best ? length(nose) : 0;
    if (distance(nearest, vehicle.start.at) < least_m && distance(nearest, segment.to) > kShortestFirstM &&
        vehicle.reversing.value_or(curve[i].reversing) == curve[i].reversing &&
        std::abs(turn_between(vehicle.nose, nose)) <= kArcStep) {
      best = i;
      least_m = distance(nearest, vehicle.start.at);
      foot = nearest;
    }
  }
  if (!best) {
    return std::nullopt;
  }
  Route rest(curve.begin() + static_cast<std::ptrdiff_t>(*best), curve.end());
  Waypoint& first = rest.front();
  first.height_m = std::lerp(first.height_m, rest[1].height_m,
                             static_cast<float>(distance(first.at, foot) / distance(first.at, rest[1].at)));
  first.curvature = curvature_between(first, rest[1]);
  first.at = foot;
  first.on_ground = !is_span(first.road);

  first.tight_turn = false;
  if (!ease(rest, vehicle.start.at - foot, context) || distance(rest[0].at, rest[1].at) < kTouchM) {
    return std::nullopt;
  }
  return rest;
}

}  // namespace overland
