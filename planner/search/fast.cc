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

std::optional<PricedRoute> search_fast(Ground& ground, const SearchTask& task, Effort& effort) {
  const double coarse_m = kCoarserBy * ground.resolution.node_spacing_m;
  if (distance(task.start.point.at, task.goal.point.at) < kFewestNodesAlong * coarse_m) {
    return std::nullopt;
  }
  // An added road joins the roads that pass its ends, and a thinned one would pass them by.
  const bool thins_lines = coarse_m >= kThinLinesFromM && ground.permissions.overlay().added_roads.empty();
  const std::unique_ptr<Ground> coarse =
      ground.at({.node_spacing_m = coarse_m,
                 .post_spacing_m = kCoarserBy * ground.resolution.post_spacing_m,
                 .oversampling = ground.resolution.oversampling / kCoarserBy,
                 .thins_lines = thins_lines});
  const End start = end_at(*coarse, task.start.point.at, task.start.point.height_m, Role::kStart);
  const End goal = end_at(*coarse, task.goal.point.at, task.goal.point.height_m, Role::kGoal);
  if (start.links.empty() || goal.links.empty()) {
    return std::nullopt;
  }
  const SearchTask coarse_task{.start = start, .goal = goal};
  std::optional<PricedRoute> guide = search_fast(*coarse, coarse_task, effort);
  guide = guide ? guide : route_of(search(*coarse, coarse_task, effort));
  effort.statistics().costs_calculated += coarse->steps.steps_priced();
  if (!guide) {
    return std::nullopt;
  }
  const Corridor corridor(ground.grid, guide->route, kHalfWidth * coarse_m);
  SearchTask near_guide = task;
  near_guide.corridor = &corridor;
  return route_of(search(ground, near_guide, effort));
}

}  // namespace overland
