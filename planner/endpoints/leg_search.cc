#include "planner/endpoints/leg_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/endpoints/resolver.h"
#include "planner/endpoints/snap.h"
#include "planner/search/search.h"
#include "planner/smoothing/manoeuvres.h"

namespace overland {
namespace {

// Whether a route doubles back off road, and is far longer there than the straight line between its ends.
bool is_mostly_switchbacks(const Route& route) {
  constexpr double kLongerBy = 1.3;
  double off_road_m = 0;
  bool doubles_back = false;
  for (std::size_t i = 1; i + 1 < route.size(); ++i) {
    if (route[i - 1].road == nullptr && route[i].road == nullptr) {
      off_road_m += distance(route[i - 1].at, route[i].at);
      doubles_back = doubles_back || (i > 1 && i + 2 < route.size() &&
                                      dot(route[i].at - route[i - 1].at, route[i + 1].at - route[i].at) < 0);
    }
  }
  return doubles_back && off_road_m > kLongerBy * distance(route.front().at, route.back().at);
}

class LegSearch {
 public:
  LegSearch(QueryContext& context, const LegQuery& query, SearchBudget& budget)
      : context_(context),
        query_(query),
        options_(query.options),
        budget_(budget),
        start_(context, EndpointRole::kStart, options_for_start(query), query.start_name, budget),
        goal_(context, EndpointRole::kGoal, options_, query.goal_name, budget),
        asked_goal_(context.frame.to_plane(to_surface(query.goal.geodetic()))) {}

  LegResult run() {
    if (std::optional<LegResult> refusal = start_.resolve(query_.start, 0, query_.start_heading_deg)) {
      refusal->outcome = query_.starts_at_via_point ? Outcome::kUnreachable : refusal->outcome;
      return std::move(*refusal);
    }
    const Endpoint& start = start_.endpoint();
    if (query_.goal_radius_m > 0 && !start_.is_escaping() &&
        distance(start.point.at, asked_goal_) <= query_.goal_radius_m) {
      return found(direct_route(context_, start, start).value_or(PricedRoute{{start.point}}));
    }
    if (std::optional<LegResult> refusal =
            goal_.resolve(query_.goal, query_.goal_radius_m, query_.goal_heading_deg)) {
      return std::move(*refusal);
    }
    start_.face(query_.start_heading_deg, query_.starts_at_rest);
    goal_.face(query_.goal_heading_deg, makes_three_point_turns(context_.permissions.mobility()));
    const std::optional<Guide> guide =
        query_.makes_own_guide ? coarse_guide(context_, task(false), options_.fast, budget_) : query_.guide;
    if (auto route =
            guide ? search_near(*guide, context_, task(false), options_.fast, budget_) : std::nullopt) {
      return found(std::move(*route));
    }
    SearchResult result = search(context_, task(true), budget_);
    while (reconnect(result.verdict)) {
      result = search(context_, task(true), budget_);
    }
    return result.verdict == Verdict::kFound ? found(std::move(result.best)) : explain(std::move(result));
  }

 private:
  SearchTask task(bool watches_goal) {
    SearchTask task{.start = start_.endpoint(),
                    .goal = goal_.endpoint(),
                    .uses_road_heuristic = options_.road_heuristic,
                    .directions = context_.directions()};
    if (query_.start_heading_deg && !start_.is_escaping()) {
      task.start_heading = context_.frame.direction(task.start.point.at, *query_.start_heading_deg);
    }
    if (watches_goal) {
      task.goal_reachability = [this]() -> ReachabilitySearch& { return goal_.reachability(); };
    }
    return task;
  }

  // A search that runs out of nodes does not say which of the two endpoints is enclosed.
  bool reconnect(Verdict verdict) {
    if (verdict == Verdict::kFound || verdict == Verdict::kBudgetSpent) {
      return false;
    }
    if (goal_.reconnect(kLargestSmallComponent, start_.endpoint().access_edges)) {
      return true;
    }
    return (verdict == Verdict::kStartEnclosed || start_.is_escaping()) &&
           start_.reconnect(start_.is_escaping() ? kNoBudget : kLargestSmallComponent,
                            goal_.endpoint().access_edges);
  }

  LegResult found(PricedRoute route) {
    LegResult result{.best = std::move(route)};
    result.needs_more_directions = !fixes_grid(options_) && !options_.fast &&
                                   context_.directions() == 2 * kFan && context_.slopes.limits().any() &&
                                   is_mostly_switchbacks(result.best.route);
    start_.extend(result);
    goal_.extend(result);
    if (query_.goal_radius_m > 0) {
      stop_within(result.best.route, asked_goal_, query_.goal_radius_m);
    }
    return result;
  }

  // If both endpoints are enclosed, the message names the goal's enclosure when that is small, or when only
  // the search area bounds the start's.
  void blame_smaller_enclosure(SearchResult& result) {
    const std::uint64_t expanded = budget_.spent();
    const bool meets_area_edge = result.enclosure.meets_area_edge;
    if (!goal_.reachability().exhausts_within(meets_area_edge
                                                  ? 4 * expanded + kLargestSmallComponent
                                                  : std::min(expanded / 2, kLargestSmallComponent))) {
      return;
    }
    const bool start_is_smaller =
        !meets_area_edge && start_.reachability().exhausts_within(goal_.reachability().expanded());
    if (Enclosure of_goal = goal_.reachability().enclosure(); !of_goal.meets_area_edge && !start_is_smaller) {
      result.verdict = Verdict::kGoalEnclosed;
      result.enclosure = std::move(of_goal);
    }
  }

  // A search with every direction is dear, so an enclosure that is small is tried by itself first.
  bool more_directions_lead_further(EndpointResolver& enclosed) {
    if (context_.directions() == kMostDirections || context_.steps.charges_turns()) {
      return false;
    }
    if (!enclosed.reachability().exhausts_within(kLargestSmallComponent)) {
      return true;
    }
    if (enclosed.has_tried_other_lattices()) {
      return false;
    }
    ReachabilitySearch wider(context_, &enclosed == &goal_ ? EndpointRole::kGoal : EndpointRole::kStart,
                             budget_, kMostDirections);
    wider.add_seeds(enclosed.endpoint().access_edges);
    const EndpointResolver& other = &enclosed == &goal_ ? start_ : goal_;
    return !wider.exhausts_within(2 * kLargestSmallComponent) ||
           wider.has_reached(other.endpoint().access_edges);
  }

  LegResult explain(SearchResult result) {
    if (result.verdict == Verdict::kStartEnclosed) {
      blame_smaller_enclosure(result);
    }
    LegResult refusal = describe(result);
    EndpointResolver& enclosed = result.verdict == Verdict::kGoalEnclosed ? goal_ : start_;
    refusal.needs_more_directions = result.enclosure.meets_slope && more_directions_lead_further(enclosed);
    const bool is_spent = result.verdict == Verdict::kBudgetSpent;
    if (!(is_spent ? options_.partial_if_exhausted : options_.partial_if_unreachable)) {
      return refusal;
    }
    refusal.outcome = Outcome::kPartial;
    refusal.partial_reason = is_spent ? PartialReason::kBudget : PartialReason::kNearestReachable;
    refusal.best = result.verdict == Verdict::kGoalEnclosed ? search(context_, task(false), budget_).best
                                                            : std::move(result.best);
    start_.extend(refusal);
    return refusal;
  }

  LegResult describe(const SearchResult& result) const {
    if (result.verdict == Verdict::kBudgetSpent) {
      return budget_spent(options_, result.best.route.back().at);
    }
    const EndpointResolver& enclosed = result.verdict == Verdict::kGoalEnclosed ? goal_ : start_;
    const PlanePoint where = enclosed.endpoint().point.at;
    if (result.enclosure.meets_area_edge && (options_.area_width_m || options_.area_extra_length_m)) {
      return {.outcome = Outcome::kNotInSearchArea,
              .detail =
                  "No route lies inside the search area; enlarge search.area_width_m and "
                  "search.area_extra_length_m, or leave them unset.",
              .where = where};
    }
    return {
        .outcome = Outcome::kUnreachable,
        .detail = fmt::format("With nodes {:g} m apart, {} is enclosed by: {}.{}", context_.grid.spacing_m(),
                              enclosed.name(), result.enclosure.causes, note_closed_road(context_, where)),
        .where = where};
  }

  QueryContext& context_;
  const LegQuery& query_;
  const SearchOptions& options_;
  SearchBudget& budget_;
  EndpointResolver start_;
  EndpointResolver goal_;
  PlanePoint asked_goal_;
};

}  // namespace

SearchOptions options_for_start(const LegQuery& query) {
  SearchOptions options = query.options;
  options.snap_radius_m = query.starts_at_via_point ? 0 : options.snap_radius_m;
  return options;
}

LegResult search_leg(QueryContext& context, const LegQuery& query, SearchBudget& budget) {
  const std::uint64_t priced_before = context.steps.steps_priced();
  LegResult result = LegSearch(context, query, budget).run();
  budget.statistics().costs_calculated += context.steps.steps_priced() - priced_before;
  return result;
}

}  // namespace overland
