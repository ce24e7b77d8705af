#include "planner/router.h"

#include "planner/guide/settings.h"

namespace overland {
namespace {

// A leg gets a guide on the world's guide graph if it is at least this many of that graph's node spacings
// long.
constexpr double kFewestGuideNodesAlong = 40;
// A guide for a grid that is over this many times finer would miss too many of its gaps, unless the grid is
// as coarse as a long leg's.
constexpr double kMostFinerThanGuide = 1.5;
constexpr double kLongLegSpacingM = 30;

Guide in_plane_of(const QueryContext& context, WorldGuide guide) {
  for (Waypoint& point : guide.best.route) {
    const auto moved = [&](PlanePoint at) {
      return context.frame.to_plane(guide.context->frame.to_surface(at));
    };
    point.off_centre = point.off_centre == PlanePoint{}
                           ? PlanePoint{}
                           : moved(point.at) - moved(point.at - point.off_centre);
    point.at = moved(point.at);
  }
  return {std::move(guide.best), guide.context->grid.spacing_m()};
}

// A slope that is much steeper than a mover's limit can be crossed on few headings. So where slopes are in
// the way, the search is made again with every direction.
SearchedLeg search_on(std::shared_ptr<QueryContext> context, LegQuery query, SearchBudget& budget) {
  LegResult result = search_leg(*context, query, budget);
  if (result.needs_more_directions) {
    Resolution resolution = context->resolution;
    resolution.directions = kMostDirections;
    std::shared_ptr<QueryContext> wider = context->at(resolution);
    query.guide.reset();
    query.makes_own_guide = false;
    ++budget.statistics().retries;
    if (LegResult again = search_leg(*wider, query, budget);
        again.outcome == Outcome::kFound || result.outcome != Outcome::kFound) {
      return {std::move(wider), std::move(again)};
    }
  }
  return {std::move(context), std::move(result)};
}

}  // namespace

std::shared_ptr<QueryContext> oriented_context(const MetricRegistry& metrics, const LegQuery& query,
                                               const Permissions& permissions) {
  const SearchOptions& options = query.options;
  const Geodetic start = query.start.geodetic();
  const Geocentric goal = to_surface(query.goal.geodetic());
  const Frame frame(start, options.grid_bearing_deg.value_or(bearing_deg(start, query.goal.geodetic())));
  const auto elevation = std::make_shared<ElevationSampler>(permissions.world(), frame);
  return std::make_shared<QueryContext>(
      QuerySettings{
          &metrics, permissions, frame,
          choose_resolution(options, distance(to_surface(start), goal), elevation->cell_size({})),
          SearchArea::about(frame.to_plane(goal), options.area_width_m, options.area_extra_length_m)},
      elevation);
}

bool is_long_enough_for_guide(const LegQuery& query, const QuerySettings& guide) {
  const Geocentric start = to_surface(query.start.geodetic());
  return distance(start, to_surface(query.goal.geodetic())) >=
         kFewestGuideNodesAlong * guide.resolution.node_spacing_m;
}

SearchedLeg search_near_guide(const MetricRegistry& metrics, LegQuery query, const Permissions& permissions,
                              const WorldGuide& guide, SearchBudget& budget) {
  std::shared_ptr<QueryContext> context = oriented_context(metrics, query, permissions);
  query.guide = in_plane_of(*context, guide);
  LegResult result = search_leg(*context, query, budget);
  return {std::move(context), std::move(result)};
}

Router oriented_grid(const MetricRegistry& metrics, const PreparedSource& prepared) {
  return [&metrics, &prepared](LegQuery query, const Permissions& permissions, SearchBudget& budget) {
    std::optional<QuerySettings> settings =
        fixes_grid(query.options) ? std::nullopt : guide_settings(metrics, permissions);
    query.makes_own_guide = !settings && (query.options.fast || !fixes_grid(query.options));
    std::shared_ptr<QueryContext> context = oriented_context(metrics, query, permissions);
    const bool can_show_the_way =
        settings && context->grid.spacing_m() >=
                        std::min(kLongLegSpacingM, settings->resolution.node_spacing_m / kMostFinerThanGuide);
    std::optional<WorldGuide> guide;
    if (settings && is_long_enough_for_guide(query, *settings) &&
        (can_show_the_way || permissions.keeps_to_roads())) {
      guide = find_guide(std::move(*settings), query, prepared, budget);
    }
    if (guide && guide->use == GuideUse::kIsTheRoute) {
      return SearchedLeg{std::move(guide->context), {.best = std::move(guide->best)}, true};
    }
    if (guide && can_show_the_way) {
      query.guide = in_plane_of(*context, *guide);
      if (guide->use == GuideUse::kIsToBeSmoothed) {
        return SearchedLeg{std::move(context), {.best = std::move(query.guide->best)}};
      }
    }
    return search_on(std::move(context), std::move(query), budget);
  };
}

}  // namespace overland
