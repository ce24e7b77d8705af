#include "planner/guide/guide.h"

#include <algorithm>

#include "planner/endpoints/resolver.h"
#include "planner/smoothing/manoeuvres.h"

namespace overland {
namespace {

std::optional<PricedRoute> search_guide(QueryContext& context, const LegQuery& query,
                                        const PreparedGuide* prepared, SearchBudget& budget) {
  EndpointResolver start(context, EndpointRole::kStart, options_for_start(query), query.start_name, budget);
  EndpointResolver goal(context, EndpointRole::kGoal, query.options, query.goal_name, budget);
  if (start.resolve(query.start, 0, query.start_heading_deg) || start.is_escaping() ||
      goal.resolve(query.goal, query.goal_radius_m, query.goal_heading_deg)) {
    return std::nullopt;
  }
  start.face(query.start_heading_deg, query.starts_at_rest);
  goal.face(query.goal_heading_deg, makes_three_point_turns(context.permissions.mobility()));
  if (prepared != nullptr) {
    return prepared->search(context, start.endpoint(), goal.endpoint(), budget);
  }
  SearchResult result =
      search(context,
             {.start = start.endpoint(),
              .goal = goal.endpoint(),
              .goal_reachability = [&]() -> ReachabilitySearch& { return goal.reachability(); },
              .uses_road_heuristic = query.options.road_heuristic,
              .directions = context.directions(),
              .may_coarsen_costs = false},
             budget);
  return result.verdict == Verdict::kFound ? std::optional(std::move(result.best)) : std::nullopt;
}

}  // namespace

GuideUse use_of(const Route& route, const LegQuery& query, const QueryContext& context) {
  const Permissions& permissions = context.permissions;
  const auto is_at = [&](const Waypoint& point, const Place& place) {
    return point.at == context.frame.to_plane(to_surface(place.geodetic()));
  };
  const bool is_as_asked = !permissions.may_leave_roads() ||
                           (is_at(route.front(), query.start) && is_at(route.back(), query.goal));
  if (!is_as_asked || query.goal_radius_m > 0) {
    return GuideUse::kShowsTheWay;
  }

  if (permissions.keeps_to_roads() && std::all_of(route.begin(), route.end() - 1, [](const Waypoint& point) {
        return point.road != nullptr;
      })) {
    return GuideUse::kIsTheRoute;
  }
  // A guide reads the ground too coarsely to keep a slope limit.
  return query.options.fast && !context.slopes.limits().any() ? GuideUse::kIsToBeSmoothed
                                                              : GuideUse::kShowsTheWay;
}

const PreparedGuide* use_prepared(QueryContext& context, const LegQuery& query,
                                  const PreparedSource& prepared) {
  // A prepared search expands other nodes. So it serves only a request that neither limits them nor asks to
  // see them, and such a request's guide does not count towards its limit.
  const bool counts_nodes =
      query.options.max_expansions != kDefaultMaxExpansions || query.options.report_explored;
  const bool is_unchanged =
      can_be_prepared(context.permissions.mover()) && context.permissions.keep_outs().empty();
  const PreparedGuide* const ready =
      prepared && is_unchanged && !counts_nodes && !context.steps.charges_turns() ? prepared() : nullptr;
  if (ready != nullptr) {
    context.costmap.share_tiles_of(ready->costmap());
  }
  return ready;
}

std::optional<WorldGuide> find_guide(QuerySettings settings, const LegQuery& query,
                                     const PreparedSource& prepared, SearchBudget& budget) {
  const auto context = std::make_shared<QueryContext>(std::move(settings));
  // A plane shows the far side of the Earth too, folded onto the near side.
  const auto is_near = [&](const Place& place) {
    return distance(to_surface(place.geodetic()), context->frame.origin()) < kFrameReachM;
  };
  if (context->steps.charges_turns() || !is_near(query.start) || !is_near(query.goal)) {
    return std::nullopt;
  }
  const PreparedGuide* const ready = use_prepared(*context, query, prepared);
  budget.set_free(query.options.max_expansions == kDefaultMaxExpansions);
  std::optional<PricedRoute> best = search_guide(*context, query, ready, budget);
  budget.set_free(false);
  budget.statistics().costs_calculated += context->steps.steps_priced();
  if (!best) {
    return std::nullopt;
  }
  const GuideUse use = use_of(best->route, query, *context);
  return WorldGuide{context, std::move(*best), use};
}

}  // namespace overland
