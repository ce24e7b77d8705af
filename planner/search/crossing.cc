#include "planner/search/crossing.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "planner/search/fast.h"
#include "planner/search/search.h"
#include "planner/search/snap.h"

namespace overland {
namespace {

constexpr int kMostSearches = 5;

// A walled-in end is led out across nodes this many times closer.
constexpr double kFinerBy = 4;

// An enclosure of more nodes than this is taken as real.
constexpr std::uint64_t kLargestPocket = 40'000;

// A flood that gets this far from a new end has left the pocket.
constexpr std::uint64_t kOutOfPocket = 4'000;

// Cuts a route off where it first enters a circle, unless that is inside a bridge or tunnel.
void stop_within(Route& route, PlanePoint centre, double radius_m) {
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    const PlaneSegment leg{route[i].at, route[i + 1].at};
    const PlanePoint nearest = lerp(leg.from, leg.to, nearest_fraction(leg, centre));
    if (distance(nearest, centre) > radius_m || is_span(route[i].line) || leg.from == leg.to) {
      continue;
    }
    const PlanePoint heading = unit(leg.to - leg.from);
    const double off_line_m = cross(heading, centre - leg.from);
    const double half_chord_m = std::sqrt(std::max(0.0, radius_m * radius_m - off_line_m * off_line_m));
    const double leg_m = distance(leg.from, leg.to);
    const double fraction =
        std::clamp((dot(heading, centre - leg.from) - half_chord_m + kTouchM) / leg_m, 0.0, 1.0);
    route[i + 1] = {
        .at = lerp(leg.from, leg.to, fraction),
        .height_m = std::lerp(route[i].height_m, route[i + 1].height_m, static_cast<float>(fraction))};
    route.resize(i + 2);
    return;
  }
}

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
    } else if (auto goal = locate_goal()) {
      goal_.end = std::move(*goal);
    } else {
      return goal.error();
    }
    if (options_.fast) {
      if (const auto route = search_fast(
              ground_, {.start = start_.end, .goal = goal_.end, .start_heading = crossing_.start_heading},
              effort_)) {
        return found(*route);
      }
    }
    SearchResult result = run_search(true);
    for (int searches = 1; searches < kMostSearches && free_enclosed_end(result); ++searches) {
      result = run_search(true);
    }
    return result.verdict == Verdict::kFound ? found(result.best) : explain(std::move(result));
  }

 private:
  struct Side {
    Role role;
    End end;
    std::optional<PlanePoint> asked;  // Set while the end may be moved again.
    PricedRoute way_out;              // Between `end` and the true end, across finer ground.
    std::unique_ptr<Flood> flood;
  };

  tl::expected<End, Answer> locate_goal() {
    if (crossing_.goal_radius_m > 0) {
      End goal = end_at(ground_, asked_goal_, crossing_.goal.height_m, Role::kGoal);
      std::ranges::copy(links_within(ground_, asked_goal_, crossing_.goal_radius_m),
                        std::back_inserter(goal.links));
      if (!goal.links.empty()) {
        return goal;
      }
    }
    auto goal = locate(ground_, crossing_.goal, Role::kGoal, crossing_.goal_name, options_.snap_radius_m,
                       effort_.control());
    if (goal && goal->point.at != asked_goal_) {
      goal_.asked = asked_goal_;
    }
    return goal;
  }

  Flood& flood(Side& side) {
    if (!side.flood) {
      side.flood = std::make_unique<Flood>(ground_, side.role, effort_);
      side.flood->pour(side.end.links);
    }
    return *side.flood;
  }

  SearchResult run_search(bool with_flood) {
    SearchTask task{.start = start_.end,
                    .goal = goal_.end,
                    .start_heading = crossing_.start_heading,
                    .uses_road_bound = options_.road_bound};
    if (with_flood) {
      task.goal_flood = [this]() -> Flood& { return flood(goal_); };
    }
    return search(ground_, task, effort_);
  }

  bool free_enclosed_end(const SearchResult& result) {
    if (result.verdict == Verdict::kFound || result.verdict == Verdict::kBudgetSpent) {
      return false;
    }
    // A search that ran dry does not say which end is the one in a pocket.
    return try_to_free(goal_, start_) ||
           (result.verdict == Verdict::kStartEnclosed && try_to_free(start_, goal_));
  }

  bool try_to_free(Side& side, const Side& other) {
    if ((!side.asked && options_.node_spacing_m) || !flood(side).runs_dry_within(kLargestPocket)) {
      return false;
    }
    Flood& pocket = flood(side);
    const auto leads_out = [&](const End& end) {
      pocket.pour(end.links);
      return !pocket.runs_dry_within(pocket.expanded() + kOutOfPocket) || pocket.has_reached(other.end.links);
    };
    if (side.asked) {
      if (auto moved = nearest_end(ground_, *side.asked, side.role, options_.snap_radius_m, effort_.control(),
                                   leads_out)) {
        side.end = std::move(*moved);
        return true;
      }
    }
    side.asked.reset();
    return !options_.node_spacing_m && ground_.permissions.may_leave_lines() && lead_out(side, leads_out);
  }

  bool lead_out(Side& side, const std::function<bool(const End&)>& leads_out) {
    End outside;
    const auto is_outside = [&](const Post& post) {
      const GridIndex cell = ground_.grid.cell(post.at);
      for (int corner = 0; corner < 4; ++corner) {
        if (side.flood->has_reached({cell.x + corner % 2, cell.y + corner / 2})) {
          return false;
        }
      }
      outside = end_at(ground_, post.at, std::nullopt, side.role);
      return outside.point.on_ground && leads_out(outside);
    };
    if (!finer_) {
      Resolution finer = ground_.resolution;
      finer.node_spacing_m /= kFinerBy;
      finer_ = ground_.at(finer);
    }
    const End inside = end_at(*finer_, side.end.point.at, side.end.point.height_m, side.role);
    auto way_out = Flood(*finer_, side.role, effort_).route_to_first(inside, is_outside);
    if (!way_out) {
      return false;
    }
    side.way_out =
        side.role == Role::kStart ? joined(side.way_out, *way_out) : joined(*way_out, side.way_out);
    side.end = std::move(outside);
    return true;
  }

  static PricedRoute joined(PricedRoute first, const PricedRoute& second) {
    append(first.route, second.route);
    first.cost += second.cost;
    return first;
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
      if (flood(goal_).runs_dry_within(result.enclosure.meets_region_edge
                                           ? 4 * effort + kLargestPocket
                                           : std::min(effort / 2, kLargestPocket))) {
        if (Enclosure of_goal = flood(goal_).enclosure(); !of_goal.meets_region_edge) {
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
        .detail = fmt::format("With nodes {:g} m apart, {} is enclosed by: {}.", ground_.grid.spacing_m(),
                              is_goal ? crossing_.goal_name : crossing_.start_name, result.enclosure.causes),
        .where = where};
  }

  Ground& ground_;
  std::unique_ptr<Ground> finer_;
  Crossing crossing_;
  const SearchOptions& options_;
  Effort& effort_;
  PlanePoint asked_goal_;
  Side start_{.role = Role::kStart};
  Side goal_{.role = Role::kGoal};
};

}  // namespace

Answer budget_spent(const SearchOptions& options, PlanePoint where) {
  return {.outcome = Outcome::kBudgetExhausted,
          .detail = fmt::format("The search used its {} expansions; raise search.max_expansions or widen "
                                "search.node_spacing_m.",
                                options.max_expansions),
          .where = where};
}

std::string off_terrain(const Place& place, const std::string& name) {
  return fmt::format("There is no elevation data under {} ({:.6f}, {:.6f}).", name, place.latitude_deg,
                     place.longitude_deg);
}

tl::expected<End, Answer> locate(Ground& ground, const Place& place, Role role, const std::string& name,
                                 double snap_radius_m, const Control& control) {
  const PlanePoint at = ground.frame.to_plane(to_surface(place.geodetic()));
  if (!ground.relief.covers(at)) {
    return tl::unexpected(
        Answer{.outcome = Outcome::kOffTerrain, .detail = off_terrain(place, name), .where = at});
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
