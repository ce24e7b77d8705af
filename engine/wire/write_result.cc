#include "engine/wire/write_result.h"

namespace overland {
namespace {

// The planner numbers these enums as the wire does.
template <class Ours>
constexpr bool same(Ours ours, int theirs) {
  return static_cast<int>(ours) == theirs;
}
static_assert(same(Way::kOffRoad, v1::WAY_OFF_ROAD) && same(Way::kOtherPreferred, v1::WAY_OTHER_PREFERRED));
static_assert(same(Outcome::kFound, v1::OUTCOME_FOUND) &&
              same(Outcome::kCannotStop, v1::OUTCOME_CANNOT_STOP));
static_assert(same(PartialReason::kNearestReachable, v1::PARTIAL_REASON_NEAREST_REACHABLE));

void write_point(const PathPoint& point, v1::PathPoint& message) {
  write_geocentric(point.geocentric, *message.mutable_geocentric());
  write_geodetic(point.geodetic, *message.mutable_geodetic());
  message.set_distance_m(point.distance_m);
  message.set_time_s(point.time_s);
  message.set_way(static_cast<v1::Way>(point.way));
  message.set_tight_turn(point.tight_turn);
  message.set_escaping(point.escaping);
  message.set_exposed(point.exposed);
  message.set_reversing(point.reversing);
  message.set_speed_mps(point.speed_mps);
  message.set_heading_deg(point.heading_deg);
  message.set_pitch_deg(point.pitch_deg);
  message.set_roll_deg(point.roll_deg);
  v1::Orientation& orientation = *message.mutable_orientation();
  orientation.set_psi_rad(point.orientation.psi_rad);
  orientation.set_theta_rad(point.orientation.theta_rad);
  orientation.set_phi_rad(point.orientation.phi_rad);
}

void write_leg(const PathLeg& leg, v1::PathLeg& message) {
  message.set_first_point(leg.first_point);
  message.set_last_point(leg.last_point);
  message.set_length_m(leg.length_m);
  message.set_duration_s(leg.duration_s);
  message.set_cost(leg.cost);
}

void write_step(const PathStep& step, v1::Step& message) {
  message.set_first_point(step.first_point);
  message.set_last_point(step.last_point);
  message.set_way(static_cast<v1::Way>(step.way));
  message.set_type(step.type);
  message.set_name(step.name);
  message.mutable_feature_ids()->Add(step.feature_ids.begin(), step.feature_ids.end());
  message.set_length_m(step.length_m);
  message.set_duration_s(step.duration_s);
  message.set_turn_deg(step.turn_deg);
}

void write_statistics(const Statistics& statistics, v1::Statistics& message) {
  message.set_search_cost(statistics.search_cost);
  message.set_nodes_expanded(statistics.nodes_expanded);
  message.set_nodes_created(statistics.nodes_created);
  message.set_nodes_pruned(statistics.nodes_pruned);
  message.set_max_concurrent_nodes(statistics.max_concurrent_nodes);
  message.set_costs_calculated(statistics.costs_calculated);
  message.set_node_spacing_m(statistics.node_spacing_m);
  message.set_retries(statistics.retries);
}

}  // namespace

void write_path(const Path& path, const Control& control, v1::Path& message) {
  constexpr int kPointsBetweenReports = 2048;
  message.mutable_points()->Reserve(static_cast<int>(path.points.size()));
  for (const PathPoint& point : path.points) {
    write_point(point, *message.add_points());
    if (message.points_size() % kPointsBetweenReports == 0 && control.on_progress) {
      control.on_progress({});
    }
  }
  for (const PathLeg& leg : path.legs) {
    write_leg(leg, *message.add_legs());
  }
  for (const PathStep& step : path.steps) {
    write_step(step, *message.add_steps());
  }
  message.set_depart_at_s(path.depart_at_s);
  message.set_length_m(path.length_m);
  message.set_duration_s(path.duration_s);
  message.set_cost(path.cost);
  message.set_unmapped_m(path.unmapped_m);
  message.set_exposed_m(path.exposed_m);
  message.set_ascent_m(path.ascent_m);
  message.set_descent_m(path.descent_m);
  message.set_steepest_grade_percent(path.steepest_grade_percent);
  for (const auto& [way, length_m] : path.length_by_way_m) {
    v1::WayLength& share = *message.add_length_by_way();
    share.set_way(static_cast<v1::Way>(way));
    share.set_length_m(length_m);
  }
}

void write_geodetic(Geodetic point, v1::Geodetic& message) {
  message.set_latitude_deg(point.latitude_deg);
  message.set_longitude_deg(point.longitude_deg);
  message.set_height_m(point.height_m);
}

void write_place(const Place& place, v1::Geodetic& message) {
  write_geodetic(place.geodetic(), message);
  if (!place.height_m) {
    message.clear_height_m();
  }
}

void write_geocentric(Geocentric point, v1::Geocentric& message) {
  message.set_x(point.x);
  message.set_y(point.y);
  message.set_z(point.z);
}

void write_error(const Status& status, v1::Error& message) {
  message.set_code(static_cast<int>(status.code()));
  message.set_message(status.message());
}

v1::Outcome to_message(Outcome outcome) { return static_cast<v1::Outcome>(outcome); }

v1::MakePathResponse to_message(const PlanResult& result, const Control& control) {
  v1::MakePathResponse response;
  response.set_outcome(to_message(result.outcome));
  if (!result.detail.empty()) {
    response.set_detail(result.detail);
  }
  if (result.where) {
    write_place(*result.where, *response.mutable_location());
  }
  response.set_partial_reason(static_cast<v1::PartialReason>(result.partial_reason));
  if (!result.path.points.empty()) {
    write_path(result.path, control, *response.mutable_path());
  }
  for (const Path& alternative : result.alternatives) {
    write_path(alternative, control, *response.add_alternatives());
  }
  response.set_late_s(result.late_s);
  response.set_start_offset_m(result.start_offset_m);
  response.set_goal_offset_m(result.goal_offset_m);
  response.mutable_via_offsets_m()->Assign(result.via_offsets_m.begin(), result.via_offsets_m.end());
  write_statistics(result.statistics, *response.mutable_statistics());
  for (const Strip& strip : result.explored) {
    v1::Ring& ring = *response.add_explored();
    for (const Geodetic& corner : strip) {
      v1::Geodetic& place = *ring.add_points()->mutable_geodetic();
      place.set_latitude_deg(corner.latitude_deg);
      place.set_longitude_deg(corner.longitude_deg);
    }
  }
  return response;
}

}  // namespace overland
