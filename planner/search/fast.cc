#include "planner/search/fast.h"

namespace overland {
namespace {

constexpr double kCoarserBy = 5;

// A lattice with fewer nodes than this from start to goal too often takes the wrong valley.
constexpr double kFewestNodesAlong = 60;

// From this spacing up, a road's bends are too fine to matter, and pricing them would be most of the work.
constexpr double kThinLinesFromM = 500;

// Of the corridor, in coarse node spacings.
constexpr double kHalfWidth = 1.2;

std::optional<PricedRoute> route_of(SearchResult result) {
  return result.verdict == Verdict::kFound ? std::optional(std::move(result.best)) : std::nullopt;
}

}  // namespace

std::optional<PricedRoute> search_fast(QueryContext& context, const SearchTask& task, SearchBudget& budget) {
  const double coarse_m = kCoarserBy * context.resolution.node_spacing_m;
  if (distance(task.start.point.at, task.goal.point.at) < kFewestNodesAlong * coarse_m) {
    return std::nullopt;
  }
  // An added road joins the roads that pass its ends, and a thinned one would pass them by.
  const bool thins_roads = coarse_m >= kThinLinesFromM && context.permissions.overlay().added_roads.empty();
  const std::unique_ptr<QueryContext> coarse =
      context.at({.node_spacing_m = coarse_m,
                  .road_node_spacing_m = kCoarserBy * context.resolution.road_node_spacing_m,
                  .coarser_by = kCoarserBy * context.resolution.coarser_by,
                  .thins_roads = thins_roads});
  const Endpoint start =
      endpoint_at(*coarse, task.start.point.at, task.start.point.height_m, EndpointRole::kStart);
  const Endpoint goal =
      endpoint_at(*coarse, task.goal.point.at, task.goal.point.height_m, EndpointRole::kGoal);
  if (start.access_edges.empty() || goal.access_edges.empty()) {
    return std::nullopt;
  }
  const SearchTask coarse_task{.start = start, .goal = goal};
  std::optional<PricedRoute> guide = search_fast(*coarse, coarse_task, budget);
  guide = guide ? guide : route_of(search(*coarse, coarse_task, budget));
  budget.statistics().costs_calculated += coarse->steps.steps_priced();
  if (!guide) {
    return std::nullopt;
  }
  const Corridor corridor(context.grid, guide->route, kHalfWidth * coarse_m);
  SearchTask near_guide = task;
  near_guide.corridor = &corridor;
  return route_of(search(context, near_guide, budget));
}

}  // namespace overland
