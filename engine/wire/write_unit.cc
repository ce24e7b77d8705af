#include "engine/wire/write_unit.h"

#include <cmath>

#include "engine/wire/write_result.h"

namespace overland {
namespace {

void write_reservation(const Closure& closure, v1::Zone& message) {
  const auto& buffer = std::get<ZoneBuffer>(std::get<Zone>(closure.what).shape);
  if (buffer.points.size() == 1) {
    write_place(Place::on_ground(buffer.points.front()),
                *message.mutable_circle()->mutable_center()->mutable_geodetic());
    message.mutable_circle()->set_radius_m(buffer.radius_m);
  } else {
    for (const Geocentric& point : buffer.points) {
      write_place(Place::on_ground(point), *message.mutable_line()->add_points()->mutable_geodetic());
    }
    message.mutable_line()->set_radius_m(buffer.radius_m);
  }
  message.set_closed(true);
  message.mutable_during()->set_from_s(closure.during.from_s);
  if (std::isfinite(closure.during.until_s)) {
    message.mutable_during()->set_until_s(closure.during.until_s);
  }
}

}  // namespace

void write_unit_plan(const UnitPlan& plan, const Control& control, v1::UnitPlan& message) {
  message.set_outcome(to_message(plan.outcome));
  message.set_detail(plan.detail);
  if (plan.where) {
    write_place(*plan.where, *message.mutable_location());
  }
  if (!plan.route.points.empty()) {
    write_path(plan.route, control, *message.mutable_route());
  }
  for (const MarchTableRow& row : plan.march_table) {
    v1::MarchTableRow& written = *message.add_march_table();
    written.set_name(row.name);
    written.set_distance_m(row.distance_m);
    written.set_arrive_s(row.arrive_s);
    written.set_clear_s(row.clear_s);
    write_geodetic(row.location, *written.mutable_location());
  }
  for (const Closure& reservation : plan.reservations) {
    write_reservation(reservation, *message.mutable_reservations()->add_zones());
  }
  message.set_length_m(plan.length_m);
  message.set_pass_time_s(plan.pass_time_s);
  message.set_speed_kmh(plan.speed_kmh);
  message.set_late_s(plan.late_s);
  message.set_start_offset_m(plan.start_offset_m);
  message.set_goal_offset_m(plan.goal_offset_m);
  message.mutable_via_offsets_m()->Assign(plan.via_offsets_m.begin(), plan.via_offsets_m.end());
}

}  // namespace overland
