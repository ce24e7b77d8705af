#include "planner/fields/follow.h"

#include <algorithm>

#include "planner/fields/field_route.h"
#include "planner/legs.h"
#include "planner/stops.h"

namespace overland {
namespace {

// A field covers a disc round its goal, where A* covers a sliver. Past this many node spacings from the goal,
// a horizon's first call would cost far more than the later ones save.
constexpr double kFarthestFromFieldInSpacings = 500;

SearchedLeg search_on(QuerySettings lattice, const LegQuery& query, const Permissions& permissions,
                      SearchBudget& budget) {
  lattice.permissions = permissions;
  const auto context = std::make_shared<QueryContext>(std::move(lattice));
  return {context, search_leg(*context, query, budget)};
}

// Reads a route from a field. The field is shared and cannot take one plan's keep-outs, so if there are any,
// A* finds another way to the same goal.
class FieldRouter {
 public:
  FieldRouter(CostField& field, const FieldRequest& request) : field_(field), request_(request) {}

  SearchedLeg operator()(LegQuery query, const Permissions& permissions, SearchBudget& budget) {
    const std::shared_ptr<QueryContext> context = field_.borrow_context();
    SearchedLeg leg;
    if (permissions.keep_outs().empty()) {
      const FieldLimits limits{
          request_.max_cost.value_or(kUnlimited),
          lattice_length_m(request_.horizon_m.value_or(kUnlimited) + look_ahead_m(permissions.mobility()),
                           field_.grid().spacing_m())};
      FieldLeg found = look_up(field_, *context, query.start, query.start_heading_deg, limits, budget);
      goal_ = found.goal;
      end_ = found.result.best.route.empty() ? Place{}
                                             : place_of(found.result.best.route.back(), field_.frame());
      leg = {context, std::move(found.result)};
    } else {
      const FieldGoal goal = goal_ ? field_.definition().goals[*goal_] : FieldGoal{end_};
      query.goal = goal.place;
      query.goal_radius_m = goal.radius_m;
      query.goal_heading_deg.reset();
      leg = search_on(*context, query, permissions, budget);
    }
    if (leg.result.outcome == Outcome::kFound && !goal_) {
      leg.result.partial_reason = PartialReason::kHorizon;
    }
    return leg;
  }

  std::optional<std::uint32_t> goal() const { return goal_; }

 private:
  CostField& field_;
  const FieldRequest& request_;
  std::optional<std::uint32_t> goal_;
  Place end_;
};

// From the goal that the path reaches, or else from the nearest.
double goal_offset_m(const FieldDefinition& definition, const FieldRoute& route) {
  const Geocentric end = to_surface(route.plan.path.points.back().geodetic);
  const auto goals = route.goal ? std::span(definition.goals).subspan(*route.goal, 1) : definition.goals;
  double least_m = kUnlimited;
  for (const FieldGoal& goal : goals) {
    least_m = std::min(least_m, offset_m(goal.place, end));
  }
  return least_m;
}

}  // namespace

Expected<FieldRoute> follow_field(CostField& field, const FieldRequest& request, const Control& control) {
  const PlanRequest plan{.start = request.start,
                         .start_heading_deg = request.start_heading_deg,
                         .goal_heading_deg = request.goal_heading_deg,
                         .start_speed_mps = request.start_speed_mps,
                         .start_reversing = request.start_reversing,
                         .goal_speed_mps = request.goal_speed_mps,
                         .horizon_m = request.horizon_m,
                         .search = search_options_of(field.definition()),
                         .path = request.path};
  FieldRouter router(field, request);
  return plan_with(std::ref(router), plan, field.permissions(), control).map([&](PlanResult result) {
    FieldRoute route{std::move(result)};
    route.goal = route.plan.outcome == Outcome::kFound ? router.goal() : std::nullopt;
    route.plan.statistics.node_spacing_m = field.grid().spacing_m();
    if (!route.plan.path.points.empty()) {
      route.plan.goal_offset_m = goal_offset_m(field.definition(), route);
    } else if (route.plan.where && !is_within_plane(field, request.start)) {
      route.plan.where = request.start;
    }
    return route;
  });
}

Expected<PlanResult> plan_to_horizon(FieldCache& fields, const FieldWorld& world, const PlanRequest& request,
                                     const Control& control) try {
  if (auto refusal = refuse_distant_stops(*world.world, request)) {
    return std::move(*refusal);
  }
  const FieldDefinition definition{.goals = {{.place = request.goal, .radius_m = request.goal_radius_m}},
                                   .mover = request.mover,
                                   .node_spacing_m = request.search.node_spacing_m,
                                   .snap_radius_m = request.search.snap_radius_m};
  const QuerySettings lattice = settings_of(world, definition);
  if (distance(to_surface(request.start.geodetic()), lattice.frame.origin()) >
      kFarthestFromFieldInSpacings * lattice.resolution.node_spacing_m) {
    PlanRequest plain = request;
    plain.search = search_options_of(definition);
    return plan_with(std::bind_front(search_on, lattice), plain, lattice.permissions, control);
  }
  const FieldRequest follow{.start = request.start,
                            .start_heading_deg = request.start_heading_deg,
                            .goal_heading_deg = request.goal_heading_deg,
                            .horizon_m = request.horizon_m,
                            .path = request.path,
                            .start_speed_mps = request.start_speed_mps,
                            .start_reversing = request.start_reversing,
                            .goal_speed_mps = request.goal_speed_mps};
  return follow_field(*fields.find(world, definition), follow, control).map([](FieldRoute route) {
    return std::move(route.plan);
  });
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

}  // namespace overland
