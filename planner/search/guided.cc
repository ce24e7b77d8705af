#include "planner/search/guided.h"

#include <algorithm>

#include "planner/graph/corridor.h"

namespace overland {
namespace {

constexpr double kCoarserBy = 2;
constexpr double kFastCoarserBy = 5;
// A lattice with fewer nodes than this from start to goal too often takes the wrong valley.
constexpr double kFewestNodesAlong = 60;
// From this spacing up, a road's bends are too fine to matter, and pricing them would be most of the work.
constexpr double kThinLinesFromM = 500;
// A corridor reaches this many of the guide's node spacings to each side, and this many of its own at least.
constexpr double kHalfWidth = 1.2;
constexpr double kLeastHalfWidth = 3;
constexpr double kFastLeastHalfWidth = 2;
// It is this many times wider at its ends, which the guide may have had to move.
constexpr double kWiderAtEnds = 2.5;
// A route that costs this many times its guide has met something that the guide could not see.
constexpr double kMostOverGuide = 1.2;

std::optional<PricedRoute> route_of(SearchResult result) {
  return result.verdict == Verdict::kFound ? std::optional(std::move(result.best)) : std::nullopt;
}

}  // namespace

Resolution coarser_resolution(const QueryContext& context, double coarser_by) {
  Resolution resolution = context.resolution;
  resolution.node_spacing_m *= coarser_by;
  resolution.road_node_spacing_m *= coarser_by;
  resolution.coarser_by *= coarser_by;
  // An added road joins the roads that pass its ends, and a thinned one would pass them by.
  resolution.thins_roads =
      resolution.node_spacing_m >= kThinLinesFromM && context.permissions.overlay().added_roads.empty();
  return resolution;
}

std::optional<Guide> coarse_guide(QueryContext& context, const SearchTask& task, bool is_fast,
                                  SearchBudget& budget) {
  const Resolution resolution = coarser_resolution(context, is_fast ? kFastCoarserBy : kCoarserBy);
  if (distance(task.start.point.at, task.goal.point.at) < kFewestNodesAlong * resolution.node_spacing_m) {
    return std::nullopt;
  }
  const std::unique_ptr<QueryContext> coarse = context.at(resolution);
  const Endpoint start =
      endpoint_at(*coarse, task.start.point.at, task.start.point.height_m, EndpointRole::kStart);
  const Endpoint goal =
      endpoint_at(*coarse, task.goal.point.at, task.goal.point.height_m, EndpointRole::kGoal);
  if (start.access_edges.empty() || goal.access_edges.empty()) {
    return std::nullopt;
  }
  ReachabilitySearch from_goal(*coarse, EndpointRole::kGoal, budget);
  from_goal.add_seeds(goal.access_edges);
  const SearchTask coarse_task{.start = start,
                               .goal = goal,
                               .goal_reachability = [&]() -> ReachabilitySearch& { return from_goal; },
                               .directions = coarse->directions()};
  const std::optional<Guide> coarser =
      is_fast ? coarse_guide(*coarse, coarse_task, true, budget) : std::nullopt;
  std::optional<PricedRoute> route =
      coarser ? search_near(*coarser, *coarse, coarse_task, true, budget) : std::nullopt;
  route = route ? route : route_of(search(*coarse, coarse_task, budget));
  budget.statistics().costs_calculated += coarse->steps.steps_priced();
  return route ? std::optional(Guide{std::move(*route), resolution.node_spacing_m}) : std::nullopt;
}

std::optional<PricedRoute> search_near(const Guide& guide, QueryContext& context, SearchTask task,
                                       bool is_fast, SearchBudget& budget) {
  const double half_width_m =
      std::max(kHalfWidth * guide.node_spacing_m,
               (is_fast ? kFastLeastHalfWidth : kLeastHalfWidth) * context.grid.spacing_m());
  Corridor corridor(context.grid, guide.best.route, half_width_m);
  corridor.add({task.start.point, guide.best.route.front()}, kWiderAtEnds * half_width_m);
  corridor.add({guide.best.route.back(), task.goal.point}, kWiderAtEnds * half_width_m);
  task.corridor = &corridor;
  task.goal_reachability = nullptr;
  task.directions = is_fast || task.directions == kFan ? task.directions : kMostDirections;
  std::optional<PricedRoute> route = route_of(search(context, task, budget));
  return route && (is_fast || route->cost <= kMostOverGuide * guide.best.cost) ? route : std::nullopt;
}

}  // namespace overland
