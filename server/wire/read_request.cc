#include "server/wire/read_request.h"

#include <fmt/format.h>

#include "server/wire/read_position.h"

namespace overland {
namespace {

constexpr double kMaxAreaM = 1'000'000;
constexpr double kMaxRadiusM = 10'000;

std::optional<double> read_angle(bool present, double degrees, const Field& at) {
  return at.within(given(present, degrees), -360, 360);
}

void check_point_count(const PlanRequest& request, const Field& at) {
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

SearchOptions read_search_options(const v1::SearchOptions& options, const Field& at) {
  SearchOptions search{
      .node_spacing_m = (at / "node_spacing_m")
                            .within(given(options.has_node_spacing_m(), options.node_spacing_m()),
                                    kMinNodeSpacingM, kMaxNodeSpacingM),
      .segment_node_spacing_m =
          (at / "segment_node_spacing_m")
              .within(given(options.has_segment_node_spacing_m(), options.segment_node_spacing_m()), 0.25,
                      10'000),
      .area_extra_length_m =
          (at / "area_extra_length_m")
              .within(given(options.has_area_extra_length_m(), options.area_extra_length_m()), 0, kMaxAreaM),
      .grid_bearing_deg =
          read_angle(options.has_grid_bearing_deg(), options.grid_bearing_deg(), at / "grid_bearing_deg"),
      .partial_if_unreachable = options.partial_if_unreachable(),
      .partial_if_exhausted = options.partial_if_exhausted(),
      .report_explored = options.report_explored()};
  search.fast = options.fast();
  if (options.has_area_width_m()) {
    search.area_width_m = (at / "area_width_m").positive(options.area_width_m(), kMaxAreaM);
  }
  if (options.has_snap_radius_m()) {
    search.snap_radius_m = (at / "snap_radius_m").within(options.snap_radius_m(), 0, kMaxRadiusM);
  }
  if (options.has_max_expansions()) {
    (at / "max_expansions").within(static_cast<double>(options.max_expansions()), 1, kMaxExpansions);
    search.max_expansions = options.max_expansions();
  }
  return search;
}

}  // namespace

Mover make_mover(const MoverChoice& choice, MoveType move_type, const ServedWorld& world, const Field& at) {
  for (const auto& [name, value] : choice.metric_parameters) {
    (at / "metric_parameters" / name).finite(value);
  }
  Expected<Mover> mover = world.profiles.make_mover(choice, *world.world);
  if (!mover) {
    at.fail_within(mover.error().message);
  }
  mover->move_type = move_type;
  return *std::move(mover);
}

std::optional<double> read_horizon(bool present, double horizon_m, const Field& at) {
  return at.within(given(present, horizon_m), 1, 1'000'000);
}

std::optional<double> read_horizon(const v1::MakePathRequest& request) {
  if (!request.search().has_horizon_m()) {
    return std::nullopt;
  }
  const Field top;
  const Field search = top / "search";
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

PathOptions read_path_options(const v1::PathOptions& options, const Field& at) {
  if (options.has_point_spacing_m() && options.control_points_only()) {
    (at / "point_spacing_m").fail("cannot be given with control_points_only; give one");
  }
  return {.point_spacing_m =
              (at / "point_spacing_m")
                  .within(given(options.has_point_spacing_m(), options.point_spacing_m()), 0.1, 100'000),
          .control_points_only = options.control_points_only(),
          .height_offset_m = (at / "height_offset_m").within(options.height_offset_m(), -1000, 10'000)};
}

PlanRequest read_plan_request(const v1::MakePathRequest& request, const ServedWorld& world) {
  const Field at;
  check_plan_id(request.plan_id());
  (at / "plan_id").require(!request.replace() || !request.plan_id().empty(), "the id of the plan to replace");
  (at / "via").count_at_most(request.via_size(), kMaxViaPoints);
  PlanRequest plan{.start = read_position(request.start(), world, at / "start"),
                   .goal = read_position(request.goal(), world, at / "goal"),
                   .start_heading_deg = read_angle(request.has_start_heading_deg(),
                                                   request.start_heading_deg(), at / "start_heading_deg"),
                   .goal_heading_deg = read_angle(request.has_goal_heading_deg(), request.goal_heading_deg(),
                                                  at / "goal_heading_deg"),
                   .goal_radius_m = (at / "goal_radius_m").within(request.goal_radius_m(), 0, kMaxRadiusM),
                   .mover = read_mover(request, world, at),
                   .search = read_search_options(request.search(), at / "search"),
                   .path = read_path_options(request.path(), at / "path")};
  for (int i = 0; i < request.via_size(); ++i) {
    plan.via.push_back(read_position(request.via(i), world, (at / "via")[i]));
  }
  check_point_count(plan, at / "path" / "point_spacing_m");
  return plan;
}

}  // namespace overland
