#include "engine/wire/read_request.h"

#include "engine/wire/read_position.h"

namespace overland {
namespace {

SearchOptions read_search_options(const v1::SearchOptions& options) {
  SearchOptions search{
      .node_spacing_m = given(options.has_node_spacing_m(), options.node_spacing_m()),
      .segment_node_spacing_m = given(options.has_segment_node_spacing_m(), options.segment_node_spacing_m()),
      .area_width_m = given(options.has_area_width_m(), options.area_width_m()),
      .area_extra_length_m = given(options.has_area_extra_length_m(), options.area_extra_length_m()),
      .grid_bearing_deg = given(options.has_grid_bearing_deg(), options.grid_bearing_deg()),
      .partial_if_unreachable = options.partial_if_unreachable(),
      .partial_if_exhausted = options.partial_if_exhausted(),
      .report_explored = options.report_explored()};
  search.fast = options.fast();
  if (options.has_snap_radius_m()) {
    search.snap_radius_m = options.snap_radius_m();
  }
  if (options.has_max_expansions()) {
    search.max_expansions = options.max_expansions();
  }
  return search;
}

}  // namespace

std::optional<double> read_horizon(bool present, double horizon_m, const RequestPath& at) {
  return at.within(given(present, horizon_m), 1, 1'000'000);
}

std::optional<double> read_horizon(const v1::MakePathRequest& request) {
  if (!request.search().has_horizon_m()) {
    return std::nullopt;
  }
  const RequestPath top;
  const RequestPath search = top / "search";
  if (!request.via().empty()) {
    (top / "via").fail("cannot be given with search.horizon_m; make each via point the goal in turn");
  }
  std::vector<const google::protobuf::FieldDescriptor*> options;
  v1::SearchOptions::GetReflection()->ListFields(request.search(), &options);
  for (const auto* option : options) {
    if (option->name() != "horizon_m" && option->name() != "node_spacing_m" &&
        option->name() != "snap_radius_m") {
      (search / option->name())
          .fail("cannot be given with horizon_m, which reads a field that all entities share; leave one out");
    }
  }
  return read_horizon(true, request.search().horizon_m(), search / "horizon_m");
}

PathOptions read_path_options(const v1::PathOptions& options) {
  return {.point_spacing_m = given(options.has_point_spacing_m(), options.point_spacing_m()),
          .control_points_only = options.control_points_only(),
          .height_offset_m = options.height_offset_m(),
          .centre_line = options.centre_line()};
}

PlanRequest read_plan_request(const v1::MakePathRequest& request, const ServedWorld& world) {
  const RequestPath at;
  check_plan_id(request.plan_id());
  (at / "plan_id").require(!request.replace() || !request.plan_id().empty(), "the id of the plan to replace");
  PlanRequest plan{.start = read_position(request.start(), world, at / "start"),
                   .goal = read_position(request.goal(), world, at / "goal"),
                   .start_heading_deg = given(request.has_start_heading_deg(), request.start_heading_deg()),
                   .goal_heading_deg = given(request.has_goal_heading_deg(), request.goal_heading_deg()),
                   .start_speed_mps = given(request.has_start_speed_mps(), request.start_speed_mps()),
                   .start_reversing = request.start_reversing(),
                   .goal_speed_mps = request.goal_speed_mps(),
                   .goal_radius_m = request.goal_radius_m(),
                   .max_alternatives = request.max_alternatives(),
                   .schedule = {.depart_at_s = request.depart_at_s(),
                                .arrive_at_s = given(request.has_arrive_at_s(), request.arrive_at_s()),
                                .via_waits_s = {request.via_waits_s().begin(), request.via_waits_s().end()}},
                   .mover = read_mover(request, world, at),
                   .search = read_search_options(request.search()),
                   .path = read_path_options(request.path())};
  // Counted here too, so that a huge list is refused before its positions are converted.
  (at / "via").count_at_most(request.via_size(), kMaxViaPoints);
  for (int i = 0; i < request.via_size(); ++i) {
    plan.via.push_back(read_position(request.via(i), world, (at / "via")[i]));
  }
  return plan;
}

}  // namespace overland
