#include "planner/units/fall_in.h"

#include <algorithm>

#include "planner/schedule/course_cutter.h"
#include "planner/schedule/waiting_places.h"

namespace overland {
namespace {

constexpr double kNearRouteM = 100;
constexpr double kLeastRunUpM = 10;
constexpr double kRunUpRadii = 5;
// A member that stands nearer another than they should come keeps this much room in which to pull away.
constexpr double kRoomToLeaveM = 1;

Geocentric start_of(const Member& member) { return to_surface(member.start.value_or(Place()).geodetic()); }

struct Beside {
  double along_m = 0;
  double aside_m = 0;
};

Beside nearest_to(Geocentric place, const Course& route, double until_m) {
  Beside nearest{0, distance(place, route.stations.front().surface)};
  for (std::size_t i = 0; i < route.last() && route.distance_m[i] < until_m; ++i) {
    const double along_m = std::min(
        until_m, route.distance_m[i] + std::clamp(dot(place - route.stations[i].surface, route.directions[i]),
                                                  0.0, route.length_m(i)));
    if (const double aside_m = distance(place, route.surface_at(along_m)); aside_m < nearest.aside_m) {
      nearest = {along_m, aside_m};
    }
  }
  return nearest;
}

}  // namespace

double joining_place_m(const Unit& unit, const Course& route, const Pace& pace, double least_m,
                       const Mobility& weakest, const World& world) {
  const double first_leg_m = route.distance_m[route.leg_ends.front()];
  const double near_m = kNearRouteM + (unit.formation == Formation::kColumn ? 0 : pace.column_length_m() / 2);
  // A column that has halted on the road, and is planned again from its tail, lies along this much of it.
  const double until_m = std::min(first_leg_m, 2 * pace.column_length_m() + kNearRouteM);
  double foremost_m = least_m;
  for (const Member& member : unit.members) {
    const Beside beside = nearest_to(start_of(member), route, until_m);
    foremost_m = std::max(foremost_m, beside.aside_m <= near_m ? beside.along_m : 0);
  }
  const double run_up_m = std::max(kLeastRunUpM, kRunUpRadii * weakest.turning_radius_m);
  return std::min(first_leg_m, WaitingPlaces(route, world, weakest.length_m).after(foremost_m + run_up_m));
}

PlannedRoute plan_lead_in(const Unit& unit, std::size_t member, const Track& track, double join_m,
                          const Mover& weakest, const Theatre& theatre) {
  const Course& course = track.course();
  const double own_m = cuttable_m(course, std::max(0.0, track.own_m(join_m)));
  const Geocentric join = course.surface_at(own_m);
  const Member& joiner = unit.members[member];
  PlanRequest request{.start = joiner.start.value_or(Place()),
                      .goal = Place::on_ground(join),
                      .start_heading_deg = joiner.start_heading_deg,
                      .start_speed_mps = 0,
                      .goal_speed_mps = weakest.mobility.top_speed_kmh * kMpsPerKmh,
                      .mover = weakest,
                      .search = {.snap_radius_m = unit.route.search.snap_radius_m},
                      .path = {.centre_line = unit.route.path.centre_line}};
  if (course.last() > 0) {
    const Frame frame(to_geodetic(join), 0);
    const Geocentric nose = course.nose(course.segment_at(own_m));
    request.goal_heading_deg = frame.heading_deg({}, {dot(nose, frame.x_axis()), dot(nose, frame.y_axis())});
  }
  Overlay overlay = weakest.overlay ? *weakest.overlay : Overlay();
  for (const Member& later : std::span(unit.members).subspan(member + 1)) {
    const double apart_m = distance(start_of(later), start_of(joiner));
    const double radius_m =
        std::min(keep_apart_m(weakest.mobility.length_m), std::max(apart_m / 2, apart_m - kRoomToLeaveM));
    overlay.zones.push_back({ZoneBuffer{{start_of(later)}, radius_m}});
  }
  request.mover.overlay = std::make_shared<Overlay>(std::move(overlay));
  PlannedRoute route = plan_stations(theatre.world, theatre.metrics, request, theatre.control);
  throw_if_stopped(theatre.control);
  return route;
}

}  // namespace overland
