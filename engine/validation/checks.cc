#include "engine/validation/checks.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/validation/limits.h"
#include "planner/alternatives/alternatives.h"

namespace overland {
namespace {

constexpr double kMaxAreaM = 1'000'000;
constexpr double kMaxRadiusM = 10'000;

void check_angle(std::optional<double> degrees, const RequestPath& at) { at.within(degrees, -360, 360); }

void check_speed(double speed_mps, double top_kmh, const RequestPath& at) {
  constexpr double kRounding = 1.001;  // A path's own speeds are to be accepted.
  const double top_mps = top_kmh * kMpsPerKmh;
  if (at.finite(speed_mps) < 0 || speed_mps > kRounding * top_mps) {
    at.fail(fmt::format(
        "got {}; give 0 to {:.4g}, which is the profile's top speed in that gear, in metres a second",
        speed_mps, top_mps));
  }
}

void check_search_options(const SearchOptions& search, const RequestPath& at) {
  (at / "node_spacing_m").within(search.node_spacing_m, kMinNodeSpacingM, kMaxNodeSpacingM);
  (at / "segment_node_spacing_m").within(search.segment_node_spacing_m, 0.25, 10'000);
  (at / "area_extra_length_m").within(search.area_extra_length_m, 0, kMaxAreaM);
  check_angle(search.grid_bearing_deg, at / "grid_bearing_deg");
  if (search.area_width_m) {
    (at / "area_width_m").positive(*search.area_width_m, kMaxAreaM);
  }
  (at / "snap_radius_m").within(search.snap_radius_m, 0, kMaxRadiusM);
  (at / "max_expansions").within(static_cast<double>(search.max_expansions), 1, kMaxExpansions);
}

void check_point_count(const PlanRequest& request, const RequestPath& at) {
  if (!request.path.point_spacing_m) {
    return;
  }
  double length_m = 0;
  Geocentric from = to_surface(request.start.geodetic());
  for (std::size_t leg = 0; leg <= request.via.size(); ++leg) {
    const Geocentric to = to_surface((leg < request.via.size() ? request.via[leg] : request.goal).geodetic());
    length_m += distance(std::exchange(from, to), to);
  }
  if (length_m / *request.path.point_spacing_m > kMaxSpacedPointsAsked) {
    at.fail(fmt::format("{} m over {:.0f} m passes the limit of {} points; give a wider spacing",
                        *request.path.point_spacing_m, length_m, kMaxSpacedPointsAsked));
  }
}

void check_schedule(const PlanRequest& request) {
  const RequestPath at;
  const Schedule& schedule = request.schedule;
  checked_time(schedule.depart_at_s, at / "depart_at_s");
  if (schedule.arrive_at_s) {
    checked_time(*schedule.arrive_at_s, at / "arrive_at_s");
    if (request.start_speed_mps > 0 || request.horizon_m) {
      (at / "arrive_at_s")
          .fail(fmt::format("sets when a whole journey begins, so it cannot be given with {}; leave one out",
                            request.horizon_m ? "search.horizon_m" : "a start_speed_mps above 0"));
    }
  }
  const RequestPath waits = at / "via_waits_s";
  if (!schedule.via_waits_s.empty() && schedule.via_waits_s.size() != request.via.size()) {
    waits.fail(fmt::format("got {} for {} via points; give one for each, or none",
                           schedule.via_waits_s.size(), request.via.size()));
  }
  for (std::size_t i = 0; i < schedule.via_waits_s.size(); ++i) {
    waits[i].within(schedule.via_waits_s[i], 0, kMaxWaitS);
  }
  if (request.horizon_m) {
    refuse_windows(request.mover, at, "search.horizon_m reads a field, which has no clock");
  }
}

void check_alternatives(const PlanRequest& request, const RequestPath& at) {
  if (at.within(request.max_alternatives, 0, kMaxAlternatives) == 0) {
    return;
  }
  if (request.horizon_m) {
    at.fail("cannot be given with search.horizon_m, which plans only part of a route; leave one out");
  }
  if (request.via.size() > kMaxViaPointsWithAlternatives) {
    at.fail(fmt::format("cannot be given with over {} via points; plan the route in parts",
                        kMaxViaPointsWithAlternatives));
  }
}

}  // namespace

Place checked_place(const Place& place, const RequestPath& at) {
  const double longitude = (at / "longitude_deg").within(place.longitude_deg, -180, 360);
  if (const double latitude = std::abs(place.latitude_deg);
      latitude > 90 && latitude <= 180 && std::abs(longitude) <= 90) {
    (at / "latitude_deg")
        .fail(fmt::format("got {}; give -90 to 90. Are latitude and longitude swapped?", place.latitude_deg));
  }
  return {(at / "latitude_deg").within(place.latitude_deg, -90, 90),
          longitude > 180 ? longitude - 360 : longitude,
          (at / "height_m").within(place.height_m, -kMaxHeightM, kMaxHeightM)};
}

Mover checked_mover(const MoverChoice& choice, const ProfileSet& profiles, const World& world,
                    const RequestPath& at) {
  for (const auto& [name, value] : choice.metric_parameters) {
    (at / "metric_parameters" / name).finite(value);
  }
  Expected<Mover> mover = profiles.make_mover(choice, world);
  if (!mover) {
    throw Failure(mover.error().inside(at.path()));
  }
  return *std::move(mover);
}

double checked_time(double time_s, const RequestPath& at) { return at.within(time_s, -kMaxTimeS, kMaxTimeS); }

void refuse_windows(const Mover& mover, const RequestPath& at, std::string_view why) {
  if (mover.overlay && !mover.overlay->closures.empty()) {
    const bool is_zone = std::holds_alternative<Zone>(mover.overlay->closures.front().what);
    (at / "overlay" / (is_zone ? "zones" : "closures"))
        .fail(
            fmt::format("a window (`during`) cannot be honoured here, because {}; give what is closed at the "
                        "time that matters, with no window",
                        why));
  }
}

void check_plan_id(std::string_view plan_id) {
  if (plan_id.size() > kMaxPlanIdBytes) {
    (RequestPath() / "plan_id")
        .fail(fmt::format("got {} bytes, over the limit of {}", plan_id.size(), kMaxPlanIdBytes));
  }
}

void check_path_options(const PathOptions& options, const RequestPath& at) {
  if (options.point_spacing_m && options.control_points_only) {
    (at / "point_spacing_m").fail("cannot be given with control_points_only; give one");
  }
  (at / "point_spacing_m").within(options.point_spacing_m, 0.1, 100'000);
  (at / "height_offset_m").within(options.height_offset_m, -1000, 10'000);
}

void check_start_state(std::optional<double> heading_deg, std::optional<double> speed_mps, bool reversing,
                       const Mobility& mobility, const RequestPath& at, const std::string& prefix) {
  const std::string heading = prefix + "heading_deg";
  const std::string speed = prefix + "speed_mps";
  const std::string gear = prefix + "reversing";
  check_angle(heading_deg, at / heading);
  check_speed(speed_mps.value_or(0), mobility.top_speed_kmh, at / speed);
  if (speed_mps > 0 && !heading_deg) {
    (at / speed).fail(fmt::format("a moving entity needs a heading; give {} too", heading));
  }
  if (reversing && mobility.max_reverse_speed_kmh > 0) {
    check_speed(speed_mps.value_or(0), mobility.max_reverse_speed_kmh, at / speed);
  }
  if (reversing && (!speed_mps || mobility.max_reverse_speed_kmh == 0)) {
    (at / gear).fail(fmt::format("needs {}, and a profile whose max_reverse_speed_kmh is above 0", speed));
  }
}

void check_plan_request(const PlanRequest& request) {
  const RequestPath at;
  (at / "via").count_at_most(request.via.size(), kMaxViaPoints);
  check_start_state(request.start_heading_deg, request.start_speed_mps, request.start_reversing,
                    request.mover.mobility, at, "start_");
  check_speed(request.goal_speed_mps, request.mover.mobility.top_speed_kmh, at / "goal_speed_mps");
  check_angle(request.goal_heading_deg, at / "goal_heading_deg");
  (at / "goal_radius_m").within(request.goal_radius_m, 0, kMaxRadiusM);
  check_schedule(request);
  check_alternatives(request, at / "max_alternatives");
  check_search_options(request.search, at / "search");
  check_path_options(request.path, at / "path");
  check_point_count(request, at / "path" / "point_spacing_m");
}

}  // namespace overland
