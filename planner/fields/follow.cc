#include "planner/fields/follow.h"

#include <fmt/core.h>

#include "planner/fields/journey.h"
#include "planner/plan.h"
#include "planner/smoothing/polyline.h"
#include "planner/smoothing/smooth.h"

namespace overland {
namespace {

// Smoothing shortens a stretch, by up to a twelfth on open ground and by more where it merges tacks.
constexpr int kMostHorizonPasses = 3;

double length_of(const Route& route) {
  double length_m = 0;
  for (std::size_t i = 1; i < route.size(); ++i) {
    length_m += distance(route[i - 1].at, route[i].at);
  }
  return length_m;
}

// A journey with its route smoothed.
Journey travel_smoothly(CostField& field, QueryContext& context, const FieldRequest& request,
                        SearchBudget& budget) {
  const double horizon_m = request.horizon_m.value_or(kUnlimited);
  JourneyLimits limits{request.max_cost.value_or(kUnlimited), horizon_m};
  for (int pass = 1;; ++pass) {
    Journey journey = travel(field, context, request.start, limits, budget);
    Route& route = journey.departure.result.best.route;
    if (route.empty()) {
      return journey;
    }
    route = take_shortcuts(std::move(route), context, budget.control());
    if (journey.source != nullptr || length_of(route) >= horizon_m || pass == kMostHorizonPasses) {
      return journey;
    }
    limits.length_m =
        limits.length_m * std::min(2.0, horizon_m / length_of(route)) + context.grid.spacing_m();
  }
}

// Where the ground is too rough for the field's samples, a search of its own reads it more finely.
PlanResult plan_alone(CostField& field, const FieldRequest& request, const Waypoint& end, bool arrives,
                      const Control& control) {
  const Geodetic place = to_geodetic(field.frame().to_surface(end.at));
  const PlanRequest plan{.start = request.start,
                         .goal = {place.latitude_deg, place.longitude_deg, end.height_m},
                         .start_heading_deg = request.start_heading_deg,
                         .goal_heading_deg = arrives ? request.goal_heading_deg : std::nullopt,
                         .mover = field.definition().mover,
                         .search = {.node_spacing_m = field.definition().node_spacing_m,
                                    .snap_radius_m = field.definition().snap_radius_m},
                         .path = request.path};
  Expected<PlanResult> result = plan_route(*field.world().world, *field.world().metrics, plan, control);
  if (!result) {
    throw Failure(result.error().kind, result.error().message);
  }
  return std::move(*result);
}

PlanResult finish_journey(CostField& field, const std::shared_ptr<QueryContext>& context,
                          const FieldRequest& request, Journey& journey, const Control& control) {
  const bool arrives = journey.source != nullptr;
  std::vector<RouteSection> sections;
  if (journey.departure.escape) {
    sections.push_back(std::move(*journey.departure.escape));
  }
  sections.push_back({.context = context, .route = std::move(journey.departure.result.best.route)});
  const FinishedLegs finished = finish_sections(sections, request.start_heading_deg,
                                                arrives ? request.goal_heading_deg : std::nullopt, control);
  if (!finished.keeps_slope_limits) {
    return plan_alone(field, request, sections.back().route.back(), arrives, control);
  }
  return {
      .path = make_trajectory(finished.legs, context->world, field.definition().mover.mobility, request.path,
                              request.start_heading_deg),
      .start_offset_m = offset_m(request.start, field.frame().to_surface(sections.front().route.front().at))};
}

FieldRoute route_from(CostField& field, const FieldRequest& request, SearchBudget& budget) {
  const std::shared_ptr<QueryContext> context = field.borrow_context();
  Journey journey = travel_smoothly(field, *context, request, budget);
  const LegResult& leg = journey.departure.result;
  if (leg.outcome != Outcome::kFound) {
    return {{.outcome = leg.outcome,
             .detail = leg.detail,
             .where = is_within_plane(field, request.start)
                          ? Place::on_ground(field.frame().to_surface(leg.where))
                          : request.start}};
  }
  budget.statistics().search_cost = leg.best.cost;
  FieldRoute result{finish_journey(field, context, request, journey, budget.control())};
  PlanResult& plan = result.plan;
  if (plan.outcome != Outcome::kFound) {
    return result;
  }
  const Geodetic end = plan.path.points.back().geodetic;
  plan.goal_offset_m = kUnlimited;
  if (journey.source != nullptr) {
    result.goal = journey.source->goal;
    plan.goal_offset_m = offset_m(field.definition().goals[*result.goal].place, to_surface(end));
    return result;
  }
  for (const FieldGoal& goal : field.definition().goals) {
    plan.goal_offset_m = std::min(plan.goal_offset_m, offset_m(goal.place, to_surface(end)));
  }
  plan.outcome = Outcome::kPartial;
  plan.partial_reason = PartialReason::kHorizon;
  plan.detail = fmt::format("The path stops at its horizon of {:g} m; plan again from its end.",
                            request.horizon_m.value_or(0));
  plan.where = Place{end.latitude_deg, end.longitude_deg, end.height_m};
  return result;
}

}  // namespace

Expected<FieldRoute> follow_field(CostField& field, const FieldRequest& request, const Control& control) {
  SearchBudget budget(control, kNoBudget);
  FieldRoute result;
  try {
    result = route_from(field, request, budget);
  } catch (const Interrupted&) {
    result = {{.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted."}};
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
  result.plan.statistics = budget.statistics();
  result.plan.statistics.node_spacing_m = field.grid().spacing_m();
  return result;
}

Expected<PlanResult> plan_to_horizon(FieldCache& fields, const FieldWorld& world, const PlanRequest& request,
                                     double horizon_m, const Control& control) {
  try {
    const std::shared_ptr<CostField> field =
        fields.find(world, {.goals = {{.place = request.goal, .radius_m = request.goal_radius_m}},
                            .mover = request.mover,
                            .node_spacing_m = request.search.node_spacing_m,
                            .snap_radius_m = request.search.snap_radius_m});
    const FieldRequest follow{.start = request.start,
                              .start_heading_deg = request.start_heading_deg,
                              .goal_heading_deg = request.goal_heading_deg,
                              .horizon_m = horizon_m,
                              .path = request.path};
    return follow_field(*field, follow, control).map([](FieldRoute route) { return std::move(route.plan); });
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
