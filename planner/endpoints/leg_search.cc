#include "planner/endpoints/leg_search.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "planner/endpoints/resolver.h"
#include "planner/endpoints/snap.h"
#include "planner/search/fast.h"
#include "planner/search/search.h"
#include "terrain/geo/positions.h"

namespace overland {
namespace {

// An enclosure of more nodes than this is taken as real.
constexpr std::uint64_t kLargestSmallComponent = 40'000;

class LegSearch {
 public:
  LegSearch(QueryContext& context, LegQuery query, const SearchOptions& options, SearchBudget& budget)
      : context_(context),
        query_(std::move(query)),
        options_(options),
        budget_(budget),
        asked_goal_(context.frame.to_plane(to_surface(query_.goal.geodetic()))) {
    start_.end = query_.start;
    start_.asked = query_.asked_start;
  }

  LegResult cross() {
    if (query_.goal_radius_m > 0 && distance(start_.end.point.at, asked_goal_) <= query_.goal_radius_m) {
      goal_.end = start_.end;
    } else if (auto refusal = goal_.locate_goal(query_.goal, query_.goal_radius_m, query_.goal_name)) {
      return *refusal;
    }
    if (options_.fast) {
      if (const auto route = search_fast(
              context_, {.start = start_.end, .goal = goal_.end, .start_heading = query_.start_heading},
              budget_)) {
        return found(*route);
      }
    }
    SearchResult result = run_search(true);
    for (int freed = 0; freed < kMostReconnections && free_enclosed_end(result); ++freed) {
      result = run_search(true);
    }
    return result.verdict == Verdict::kFound ? found(result.best) : explain(std::move(result));
  }

 private:
  SearchResult run_search(bool with_reachability) {
    SearchTask task{.start = start_.end,
                    .goal = goal_.end,
                    .start_heading = query_.start_heading,
                    .uses_road_heuristic = options_.road_heuristic};
    if (with_reachability) {
      task.goal_reachability = [this]() -> ReachabilitySearch& { return goal_.reachability(); };
    }
    return search(context_, task, budget_);
  }

  bool free_enclosed_end(const SearchResult& result) {
    if (result.verdict == Verdict::kFound || result.verdict == Verdict::kBudgetSpent) {
      return false;
    }
    // A search that ran dry does not say which end is the one in a pocket.
    return goal_.try_to_reconnect(kLargestSmallComponent, start_.end.access_edges) ||
           (result.verdict == Verdict::kStartEnclosed &&
            start_.try_to_reconnect(kLargestSmallComponent, goal_.end.access_edges));
  }

  LegResult found(const PricedRoute& middle) const {
    LegResult result{.best = joined(joined(start_.way_out, middle), goal_.way_out)};
    if (query_.goal_radius_m > 0) {
      stop_within(result.best.route, asked_goal_, query_.goal_radius_m);
    }
    return result;
  }

  LegResult explain(SearchResult result) {
    // Of two enclosures, the one to name is the goal's if it is small, or if only the search area bounds the
    // start's.
    if (result.verdict == Verdict::kStartEnclosed) {
      const std::uint64_t budget = budget_.statistics().nodes_expanded;
      if (goal_.reachability().exhausts_within(result.enclosure.meets_region_edge
                                                   ? 4 * budget + kLargestSmallComponent
                                                   : std::min(budget / 2, kLargestSmallComponent))) {
        const bool start_is_smaller = !result.enclosure.meets_region_edge &&
                                      start_.reachability().exhausts_within(goal_.reachability().expanded());
        if (Enclosure of_goal = goal_.reachability().enclosure();
            !of_goal.meets_region_edge && !start_is_smaller) {
          result.verdict = Verdict::kGoalEnclosed;
          result.enclosure = std::move(of_goal);
        }
      }
    }
    LegResult refusal = describe(result);
    const bool is_spent = result.verdict == Verdict::kBudgetSpent;
    if (is_spent ? options_.partial_if_exhausted : options_.partial_if_unreachable) {
      refusal.outcome = Outcome::kPartial;
      refusal.partial_reason = is_spent ? PartialReason::kBudget : PartialReason::kNearestReachable;
      refusal.best = joined(start_.way_out,
                            result.verdict == Verdict::kGoalEnclosed ? run_search(false).best : result.best);
    }
    return refusal;
  }

  LegResult describe(const SearchResult& result) const {
    if (result.verdict == Verdict::kBudgetSpent) {
      return budget_spent(options_, result.best.route.back().at);
    }
    const bool is_goal = result.verdict == Verdict::kGoalEnclosed;
    const PlanePoint where = is_goal ? goal_.end.point.at : start_.end.point.at;
    if (result.enclosure.meets_region_edge && (options_.area_width_m || options_.area_extra_length_m)) {
      return {.outcome = Outcome::kNotInSearchArea,
              .detail =
                  "No route lies inside the search area; enlarge search.area_width_m and "
                  "search.area_extra_length_m, or leave them unset.",
              .where = where};
    }
    return {.outcome = Outcome::kUnreachable,
            .detail = fmt::format("With nodes {:g} m apart, {} is enclosed by: {}.{}",
                                  context_.grid.spacing_m(), is_goal ? query_.goal_name : query_.start_name,
                                  result.enclosure.causes, note_closed_road(context_, where)),
            .where = where};
  }

  QueryContext& context_;
  LegQuery query_;
  const SearchOptions& options_;
  SearchBudget& budget_;
  PlanePoint asked_goal_;
  EndpointResolver start_{context_, EndpointRole::kStart, options_, budget_};
  EndpointResolver goal_{context_, EndpointRole::kGoal, options_, budget_};
};

}  // namespace

LegResult budget_spent(const SearchOptions& options, PlanePoint where) {
  return {.outcome = Outcome::kBudgetExhausted,
          .detail = fmt::format("The search used its {} expansions; raise search.max_expansions or widen "
                                "search.node_spacing_m.",
                                options.max_expansions),
          .where = where};
}

std::string off_terrain(const World& world, const Place& place, const std::string& name) {
  const std::optional<std::string> hint = looks_swapped(place.geodetic(), world.report().extent);
  return fmt::format("There is no elevation data under {} ({:.6f}, {:.6f}){}.", name, place.latitude_deg,
                     place.longitude_deg, hint ? "; " + *hint : "");
}

tl::expected<Endpoint, LegResult> locate(QueryContext& context, const Place& place, EndpointRole role,
                                         const std::string& name, double snap_radius_m,
                                         const Control& control) {
  const PlanePoint at = context.frame.to_plane(to_surface(place.geodetic()));
  if (!context.elevation.covers(at)) {
    return tl::unexpected(LegResult{
        .outcome = Outcome::kOffTerrain, .detail = off_terrain(context.world, place, name), .where = at});
  }
  if (Endpoint end = endpoint_at(context, at, place.height_m, role); !end.access_edges.empty()) {
    return end;
  }
  if (auto moved =
          nearest_endpoint(context, at, role, snap_radius_m, control, [](const Endpoint&) { return true; })) {
    return std::move(*moved);
  }
  std::string detail = fmt::format("{} {}", name, why_blocked(context, at));
  detail.front() = static_cast<char>(std::toupper(detail.front()));
  if (snap_radius_m > 0 && context.permissions.may_leave_roads()) {
    detail += fmt::format(", with no open ground within {:g} m", snap_radius_m);
  }
  return tl::unexpected(
      LegResult{.outcome = role == EndpointRole::kStart ? Outcome::kStartBlocked : Outcome::kGoalBlocked,
                .detail = detail + ".",
                .where = at});
}

LegResult find_route(QueryContext& context, LegQuery query, const SearchOptions& options,
                     SearchBudget& budget) {
  return LegSearch(context, std::move(query), options, budget).cross();
}

}  // namespace overland
