#include "tests/support/path_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/support/walk.h"

namespace overland::test {
namespace {

constexpr double kEndToleranceM = 0.5;

bool is_finite(const PathPoint& p) {
  return std::isfinite(p.geocentric.x + p.geocentric.y + p.geocentric.z + p.geodetic.latitude_deg +
                       p.geodetic.longitude_deg + p.geodetic.height_m + p.distance_m + p.time_s +
                       p.speed_mps + p.heading_deg + p.pitch_deg + p.roll_deg + p.orientation.psi_rad +
                       p.orientation.theta_rad + p.orientation.phi_rad);
}

Fault check_points(const Walk& walk) {
  for (std::size_t i = 0; i < walk.points.size(); ++i) {
    const PathPoint& point = walk.points[i];
    if (distance(to_geocentric(point.geodetic), point.geocentric) > 0.02) {
      return "has two positions that disagree at " + walk.at(i);
    }
    if (point.way < Way::kOffRoad || point.way > Way::kOtherPreferred ||
        (i > 0 && i == walk.legs() && point.way != walk.points[i - 1].way)) {
      return "has no way, or ends on a new one, at " + walk.at(i);
    }
    if (i > 0 && point.time_s < walk.points[i - 1].time_s) {
      return "goes back in time at " + walk.at(i);
    }
  }
  return {};
}

Fault check_totals(const Walk& walk) {
  for (std::size_t i = 0; i < walk.points.size(); ++i) {
    if (std::abs(walk.points[i].distance_m - walk.along_m[i]) > 0.002 * walk.along_m[i] + 0.1) {
      return fmt::format("has not the {:.1f} m travelled as its distance at {}", walk.along_m[i], walk.at(i));
    }
  }
  const Path& path = walk.result.path;
  double by_way_m = 0;
  for (const auto& [way, length_m] : path.length_by_way_m) {
    by_way_m += length_m;
  }
  const double climb_m = walk.height_m.back() - walk.height_m.front();
  const bool agree = path.length_m == walk.points.back().distance_m &&
                     path.duration_s == walk.points.back().time_s &&
                     std::abs(by_way_m - path.length_m) < 0.01 &&
                     std::abs(path.ascent_m - path.descent_m - climb_m) < 0.01 && path.cost >= 0 &&
                     std::isfinite(path.cost + path.steepest_grade_percent);
  return agree ? Fault() : "has totals that its points do not give";
}

// `slack_m` is how far short it may stop, besides being moved.
Fault check_end(const Walk& walk, const char* name, const Place& asked, std::size_t point, double offset_m,
                double slack_m) {
  const PlaneSegment move{walk.land.ground().to_local(asked.geodetic()), walk.xy[point]};
  const double gap = distance(move.from, move.to);
  if (gap > offset_m + slack_m + kEndToleranceM || gap < offset_m - slack_m - kEndToleranceM) {
    return fmt::format("has its {} {:.1f} m from the request's, but reports {:.1f} m", name, gap, offset_m);
  }
  if (gap < slack_m + kEndToleranceM || walk.request.mover.move_type == MoveType::kRoadsOnly) {
    return {};
  }
  if (gap > walk.request.search.snap_radius_m + slack_m + kEndToleranceM) {
    return fmt::format("has its {} moved {:.1f} m, beyond the snap radius", name, gap);
  }
  const auto touches = [&](PlaneSegment segment) {
    return std::ranges::any_of(walk.shapes, [&](const Shape& shape) {
      return walk.blocks(shape) &&
             shape.gap_m(segment) <= (shape.is_area ? 0 : shape.number("width").value_or(0) / 2);
    });
  };
  return slack_m == 0 && touches(move) && !touches({move.from, move.from})
             ? fmt::format("has its {} moved across an obstacle", name)
             : Fault();
}

Fault check_ends(const Walk& walk) {
  const PlanResult& result = walk.result;
  Fault fault = check_end(walk, "start", walk.request.start, 0, result.start_offset_m, 0);
  if (fault || result.outcome != Outcome::kFound) {
    return fault;
  }
  const std::vector<Place>& via = walk.request.via;
  if (result.path.legs.size() != via.size() + 1 || result.via_offsets_m.size() != via.size() ||
      result.path.legs.back().last_point != walk.legs()) {
    return "has not one leg and one offset for each via point, and a last leg to the goal";
  }
  for (std::size_t i = 0; i < via.size() && !fault; ++i) {
    fault = check_end(walk, "via point", via[i], result.path.legs[i].last_point, result.via_offsets_m[i], 0);
  }
  return fault ? fault
               : check_end(walk, "goal", walk.request.goal, walk.legs(), result.goal_offset_m,
                           walk.request.goal_radius_m);
}

}  // namespace

std::vector<std::string> check_path(const Landscape& land, const PlanRequest& request,
                                    const PlanResult& result) {
  const bool has_path = result.outcome == Outcome::kFound || result.outcome == Outcome::kPartial;
  if (has_path == result.path.points.empty()) {
    return {has_path ? "has no points" : "has points, though there is no route"};
  }
  if (result.outcome != Outcome::kFound && result.detail.empty()) {
    return {"is not found, and nothing says why"};
  }
  if (!has_path) {
    return {};
  }
  if (!std::ranges::all_of(result.path.points, is_finite)) {
    return {"has a number that is not finite"};
  }
  std::vector<Fault (*)(const Walk&)> checks{check_points, check_ends, check_ground};
  if (!request.path.point_spacing_m && !request.path.control_points_only) {
    checks.insert(checks.end(), {check_totals, check_sag, check_spans, check_slopes, check_obstacles,
                                 check_roads, check_zones, check_turns, check_headings, check_speeds,
                                 check_states, check_accelerations});
  }
  const Walk walk(land, request, result);
  std::vector<std::string> faults;
  for (const auto check : checks) {
    if (const Fault fault = check(walk)) {
      faults.push_back(*fault);
    }
  }
  return faults;
}

}  // namespace overland::test
