#include "planner/search/crossing.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "planner/search/fast.h"
#include "planner/search/search.h"
#include "planner/search/snap.h"
#include "planner/search/terminus.h"
#include "terrain/positions.h"

namespace overland {
namespace {

// An enclosure of more nodes than this is taken as real.
constexpr std::uint64_t kLargestPocket = 40'000;

class Crosser {
 public:
  Crosser(Ground& ground, Crossing crossing, const SearchOptions& options, Effort& effort)
      : ground_(ground),
        crossing_(std::move(crossing)),
        options_(options),
        effort_(effort),
        asked_goal_(ground.frame.to_plane(to_surface(crossing_.goal.geodetic()))) {
    start_.end = crossing_.start;
    start_.asked = crossing_.asked_start;
  }

  Answer cross() {
    if (crossing_.goal_radius_m > 0 &&
        distance(start_.end.point.at, asked_goal_) <= crossing_.goal_radius_m) {
      goal_.end = start_.end;
    } else if (auto refusal =
                   goal_.locate_goal(crossing_.goal, crossing_.goal_radius_m, crossing_.goal_name)) {
      return *refusal;
    }
    if (options_.fast) {
      if (const auto route = search_fast(
              ground_, {.start = start_.end, .goal = goal_.end, .start_heading = crossing_.start_heading},
              effort_)) {
        return found(*route);
      }
    }
    SearchResult result = run_search(true);
    for (int freed = 0; freed < kMostFreeings && free_enclosed_end(result); ++freed) {
      result = run_search(true);
    }
    return result.verdict == Verdict::kFound ? found(result.best) : explain(std::move(result));
  }

 private:
  SearchResult run_search(bool with_flood) {
    SearchTask task{.start = start_.end,
                    .goal = goal_.end,
                    .start_heading = crossing_.start_heading,
                    .uses_road_bound = options_.road_bound};
    if (with_flood) {
      task.goal_flood = [this]() -> Flood& { return goal_.flood(); };
    }
    return search(ground_, task, effort_);
  }

  bool free_enclosed_end(const SearchResult& result) {
    if (result.verdict == Verdict::kFound || result.verdict == Verdict::kBudgetSpent) {
      return false;
    }
    // A search that ran dry does not say which end is the one in a pocket.
    return goal_.try_to_free(kLargestPocket, start_.end.links) ||
           (result.verdict == Verdict::kStartEnclosed && start_.try_to_free(kLargestPocket, goal_.end.links));
  }

  Answer found(const PricedRoute& middle) const {
    Answer answer{.best = joined(joined(start_.way_out, middle), goal_.way_out)};
    if (crossing_.goal_radius_m > 0) {
      stop_within(answer.best.route, asked_goal_, crossing_.goal_radius_m);
    }
    return answer;
  }

  Answer explain(SearchResult result) {
    // Of two enclosures, the one to name is the goal's if it is small, or if only the search area bounds the
    // start's.
    if (result.verdict == Verdict::kStartEnclosed) {
      const std::uint64_t effort = effort_.statistics().nodes_expanded;
      if (goal_.flood().runs_dry_within(result.enclosure.meets_region_edge
                                            ? 4 * effort + kLargestPocket
                                            : std::min(effort / 2, kLargestPocket))) {
        const bool start_is_smaller =
            !result.enclosure.meets_region_edge && start_.flood().runs_dry_within(goal_.flood().expanded());
        if (Enclosure of_goal = goal_.flood().enclosure(); !of_goal.meets_region_edge && !start_is_smaller) {
          result.verdict = Verdict::kGoalEnclosed;
          result.enclosure = std::move(of_goal);
        }
      }
    }
    Answer answer = describe(result);
    const bool is_spent = result.verdict == Verdict::kBudgetSpent;
    if (is_spent ? options_.partial_if_exhausted : options_.partial_if_unreachable) {
      answer.outcome = Outcome::kPartial;
      answer.partial_reason = is_spent ? PartialReason::kBudget : PartialReason::kNearestReachable;
      answer.best = joined(start_.way_out,
                           result.verdict == Verdict::kGoalEnclosed ? run_search(false).best : result.best);
    }
    return answer;
  }

  Answer describe(const SearchResult& result) const {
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
    return {
        .outcome = Outcome::kUnreachable,
        .detail = fmt::format("With nodes {:g} m apart, {} is enclosed by: {}.{}", ground_.grid.spacing_m(),
                              is_goal ? crossing_.goal_name : crossing_.start_name, result.enclosure.causes,
                              note_closed_road(ground_, where)),
        .where = where};
  }

  Ground& ground_;
  Crossing crossing_;
  const SearchOptions& options_;
  Effort& effort_;
  PlanePoint asked_goal_;
  Terminus start_{ground_, Role::kStart, options_, effort_};
  Terminus goal_{ground_, Role::kGoal, options_, effort_};
};

}  // namespace

Answer budget_spent(const SearchOptions& options, PlanePoint where) {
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

tl::expected<End, Answer> locate(Ground& ground, const Place& place, Role role, const std::string& name,
                                 double snap_radius_m, const Control& control) {
  const PlanePoint at = ground.frame.to_plane(to_surface(place.geodetic()));
  if (!ground.relief.covers(at)) {
    return tl::unexpected(Answer{
        .outcome = Outcome::kOffTerrain, .detail = off_terrain(ground.world, place, name), .where = at});
  }
  if (End end = end_at(ground, at, place.height_m, role); !end.links.empty()) {
    return end;
  }
  if (auto moved = nearest_end(ground, at, role, snap_radius_m, control, [](const End&) { return true; })) {
    return std::move(*moved);
  }
  std::string detail = fmt::format("{} {}", name, why_blocked(ground, at));
  detail.front() = static_cast<char>(std::toupper(detail.front()));
  if (snap_radius_m > 0 && ground.permissions.may_leave_lines()) {
    detail += fmt::format(", with no open ground within {:g} m", snap_radius_m);
  }
  return tl::unexpected(
      Answer{.outcome = role == Role::kStart ? Outcome::kStartBlocked : Outcome::kGoalBlocked,
             .detail = detail + ".",
             .where = at});
}

Answer find_route(Ground& ground, Crossing crossing, const SearchOptions& options, Effort& effort) {
  return Crosser(ground, std::move(crossing), options, effort).cross();
}

}  // namespace overland
