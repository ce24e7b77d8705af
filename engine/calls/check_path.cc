#include "engine/calls/check_path.h"

#include <fmt/core.h>

#include "engine/engine.h"
#include "engine/wire/read_position.h"
#include "engine/wire/read_request.h"
#include "engine/wire/write_result.h"
#include "planner/schedule/timed_check.h"

namespace overland {
namespace {

constexpr double kLongestSegmentM = 100'000;
constexpr double kLongestPathM = 10'000'000;

static_assert(static_cast<int>(PathProblem::kUsedUp) == v1::PATH_PROBLEM_USED_UP);

FollowedPoint read_point(const v1::PathPoint& point, const ServedWorld& served, const RequestPath& at) {
  at.require(point.has_geodetic() || point.has_geocentric(),
             "geodetic or geocentric, as the path was delivered");
  if (point.way() == v1::WAY_UNSPECIFIED || !v1::Way_IsValid(point.way())) {
    (at / "way").fail("is not a way; give it as the path was delivered");
  }
  v1::Position position;
  if (point.has_geodetic()) {
    *position.mutable_geodetic() = point.geodetic();
  } else {
    *position.mutable_geocentric() = point.geocentric();
  }
  return {read_position(position, served, at).geodetic(), static_cast<Way>(point.way()), point.escaping(),
          point.reversing()};
}

std::vector<FollowedPoint> read_points(const v1::Path& path, const ServedWorld& served,
                                       const RequestPath& at) {
  at.require(!path.points().empty(), "the points of the path, as it was delivered");
  std::vector<FollowedPoint> points;
  Geocentric before;
  double length_m = 0;
  for (int i = 0; i < path.points_size(); ++i) {
    const Geocentric here = to_surface(points.emplace_back(read_point(path.points(i), served, at[i])).place);
    const double segment_m = i == 0 ? 0 : distance(before, here);
    length_m += segment_m;
    if (segment_m > kLongestSegmentM || length_m > kLongestPathM) {
      at[i].fail(
          fmt::format("is over {:.0f} km from the point before, or {:.0f} km from the first; give a path as "
                      "it was delivered",
                      kLongestSegmentM / 1000, kLongestPathM / 1000));
    }
    before = here;
  }
  return points;
}

std::vector<double> read_times(const v1::Path& path, const RequestPath& at) {
  const double depart_s = checked_time(path.depart_at_s(), at / "depart_at_s");
  const RequestPath points = at / "points";
  std::vector<double> times_s;
  for (int i = 0; i < path.points_size(); ++i) {
    times_s.push_back(depart_s + checked_time(path.points(i).time_s(), points[i] / "time_s"));
    if (i > 0 && times_s[i] < times_s[i - 1]) {
      (points[i] / "time_s").fail("is before that of the point before; give it as the path was delivered");
    }
  }
  if (times_s.size() > 1 && times_s.back() == times_s.front()) {
    points.fail("have no time_s, and the overlay has windows; give them as the path was delivered");
  }
  return times_s;
}

PathCheck check_now(const v1::CheckPathRequest& request, const CheckRequest& check, const ServedWorld& served,
                    const Control& control) {
  const RequestPath top;
  const auto now_s =
      (top / "now_s").within(given(request.has_now_s(), request.now_s()), -kMaxTimeS, kMaxTimeS);
  if (!check.mover.overlay || check.mover.overlay->closures.empty()) {
    return or_throw(check_path(*served.world, served.metrics, check, control));
  }
  return or_throw(check_path_on_timetable(*served.world, served.metrics, check,
                                          {read_times(request.path(), top / "path"), now_s}, control));
}

}  // namespace

Reply<v1::CheckPathResponse> check_path_call(const v1::CheckPathRequest& request, Work& work) {
  const RequestPath top;
  (top / "request").require(request.has_request(), "the entity's request, with the overlay that holds now");
  const Worlds::Pinned served = work.engine.worlds().find(request.request().world(), "request.world");
  const std::vector<FollowedPoint> points = read_points(request.path(), *served, top / "path" / "points");
  CheckRequest check{.mover = read_mover(request.request(), *served, top / "request"), .points = points};
  use_kept_overlay(request.request().overlay_hash(), work.engine.overlays(), top / "request", check.mover);
  if (request.has_current()) {
    check.current = read_position(request.current(), *served, top / "current");
  }
  if (request.has_max_stray_m()) {
    check.max_stray_m = (top / "max_stray_m").positive(request.max_stray_m(), 100'000);
  }
  if (request.has_min_remaining_m()) {
    check.min_remaining_m = (top / "min_remaining_m").within(request.min_remaining_m(), 0, 1'000'000);
  }
  check.travelled_m =
      (top / "travelled_m").within(given(request.has_travelled_m(), request.travelled_m()), 0, kLongestPathM);
  const PathCheck result = check_now(request, check, *served, work.control);

  v1::CheckPathResponse response;
  response.set_still_valid(result.problem == PathProblem::kNone);
  response.set_problem(static_cast<v1::PathProblem>(result.problem));
  if (!response.still_valid()) {
    response.set_detail(result.detail);
    write_geodetic(result.where, *response.mutable_location());
    response.set_point_index(result.point_index);
    response.set_distance_ahead_m(result.distance_ahead_m);
  }
  response.set_remaining_m(result.remaining_m);
  response.set_stray_m(result.stray_m);
  response.set_world_version(served->world->version());
  return response;
}

}  // namespace overland
