#include "engine/calls/check_path.h"

#include <fmt/core.h>

#include "engine/engine.h"
#include "engine/wire/read_position.h"
#include "engine/wire/read_request.h"
#include "engine/wire/write_result.h"
#include "planner/check.h"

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
  const PathCheck result = or_throw(check_path(*served->world, served->metrics, check, work.control));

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
