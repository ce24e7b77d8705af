#include "planner/alternatives/alternatives.h"

#include <algorithm>

#include "planner/alternatives/other_routes.h"
#include "planner/router.h"
#include "planner/schedule/timed_route.h"

namespace overland {
namespace {

// Of the routes that are finished, this many may prove too dear or too alike before the hunt ends.
constexpr std::size_t kMostRejected = 4;
// An alternative's ends may be moved this much further than the best route's were.
constexpr double kMostFurtherOffM = 1;

// A Router that takes each leg along a guide of its own. Each call of advance() begins another route.
class Detours {
 public:
  // The references must outlive this.
  Detours(const MetricRegistry& metrics, const PreparedSource& prepared, const Path& best)
      : metrics_(metrics), prepared_(prepared), best_(best), legs_(best.legs.size()) {}

  void advance(bool was_of_use) {
    for (Leg& leg : legs_) {
      if (leg.guide && leg.routes && !was_of_use) {
        leg.routes->withdraw_last();
      }
      leg.guide.reset();
      leg.has_asked = false;
    }
  }
  bool has_any() const {
    return std::ranges::any_of(legs_, [](const Leg& leg) { return leg.guide.has_value(); });
  }

  SearchedLeg operator()(const LegQuery& query, const Permissions& permissions, SearchBudget& budget) {
    Leg& leg = legs_[query.leg];
    if (!std::exchange(leg.has_asked, true)) {
      // As for any guide, the nodes count only towards a limit that the request has set.
      budget.set_free(query.options.max_expansions == kDefaultMaxExpansions);
      leg.guide = next_guide(leg, query, permissions, budget);
      budget.set_free(false);
    }
    if (!leg.guide) {
      return has_any() || query.leg + 1 < legs_.size()
                 ? oriented_grid(metrics_, prepared_)(query, permissions, budget)
                 : SearchedLeg{oriented_context(metrics_, query, permissions),
                               {.outcome = Outcome::kUnreachable}};
    }
    const bool is_as_searched = query.start == leg.query.start &&
                                query.start_heading_deg == leg.query.start_heading_deg &&
                                permissions.keep_outs().empty();
    if (leg.guide->use == GuideUse::kIsTheRoute && is_as_searched) {
      return {leg.guide->context, {.best = leg.guide->best}, true};
    }
    return search_near_guide(metrics_, query, permissions, *leg.guide, budget);
  }

 private:
  struct Leg {
    bool is_searched = false;
    LegQuery query;  // That it was searched with.
    std::unique_ptr<OtherRoutes> routes;
    std::deque<WorldGuide> in_hand;
    bool has_asked = false;  // For this route's guide.
    std::optional<WorldGuide> guide;
  };

  std::optional<WorldGuide> next_guide(Leg& leg, const LegQuery& query, const Permissions& permissions,
                                       SearchBudget& budget) const {
    if (!std::exchange(leg.is_searched, true)) {
      const PathLeg& best = best_.legs[query.leg];
      leg.query = query;
      leg.routes = std::make_unique<OtherRoutes>(
          metrics_, query, permissions, prepared_,
          Footprint(
              std::span(best_.points).subspan(best.first_point, best.last_point + 1 - best.first_point)),
          best.cost, budget);
      if (legs_.size() > 1) {
        take_in_hand(leg, budget);
      }
    }
    if (leg.in_hand.empty()) {
      return leg.routes ? leg.routes->next(budget) : std::nullopt;
    }
    WorldGuide guide = std::move(leg.in_hand.front());
    leg.in_hand.pop_front();
    return guide;
  }

  // A search can take many megabytes, so of several legs none keeps its own.
  static void take_in_hand(Leg& leg, SearchBudget& budget) {
    while (leg.in_hand.size() < kMaxAlternatives) {
      std::optional<WorldGuide> guide = leg.routes->next(budget);
      if (!guide) {
        break;
      }
      guide->context = std::make_shared<QueryContext>(static_cast<const QuerySettings&>(*guide->context));
      leg.in_hand.push_back(std::move(*guide));
    }
    leg.routes.reset();
  }

  const MetricRegistry& metrics_;
  const PreparedSource& prepared_;
  const Path& best_;
  std::vector<Leg> legs_;
};

// A result has one set of offsets, so an alternative must stop where they say.
bool stops_alike(const PlanResult& other, const PlanResult& best, double goal_radius_m) {
  const auto is_alike = [](double a_m, double b_m) { return std::abs(a_m - b_m) <= kMostFurtherOffM; };
  return is_alike(other.start_offset_m, best.start_offset_m) &&
         std::ranges::equal(other.via_offsets_m, best.via_offsets_m, is_alike) &&
         (is_alike(other.goal_offset_m, best.goal_offset_m) || other.goal_offset_m <= goal_radius_m);
}

void add_work(const Statistics& more, Statistics& total) {
  total.nodes_expanded += more.nodes_expanded;
  total.nodes_created += more.nodes_created;
  total.nodes_pruned += more.nodes_pruned;
  total.costs_calculated += more.costs_calculated;
  total.max_concurrent_nodes = std::max(total.max_concurrent_nodes, more.max_concurrent_nodes);
}

// Routes are compared by all their points, however few are delivered.
PlanRequest with_every_point(PlanRequest request) {
  request.path.point_spacing_m.reset();
  request.path.control_points_only = false;
  return request;
}

Path best_path(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
               const Control& control, const PreparedSource& prepared) {
  const GuideSource guides = [&](const Mover&) { return prepared ? prepared() : nullptr; };
  PlanResult result = needs_timetable(request)
                          ? plan_on_timetable(world, metrics, request, control, guides)
                          : plan_stations(world, metrics, request, control, guides).result;
  throw_if_stopped(control);
  return std::move(result.path);
}

// Adds a route's footprint to those taken, unless it is too like one of them.
bool take_if_different(const Path& path, std::vector<Footprint>& taken) {
  Footprint footprint(path.points);
  const bool differs = std::ranges::all_of(
      taken, [&](const Footprint& each) { return footprint.overlap(each) <= kMostOverlap; });
  if (differs) {
    taken.push_back(std::move(footprint));
  }
  return differs;
}

void find_alternatives(const World& world, const MetricRegistry& metrics, PlanRequest request,
                       const Control& control, const PreparedSource& prepared, PlanResult& result) {
  request.search.report_explored = false;
  const bool is_thinned = request.path.point_spacing_m || request.path.control_points_only;
  const PlanRequest whole = with_every_point(request);
  const Path whole_best = is_thinned ? best_path(world, metrics, whole, control, prepared) : Path();
  const Path& best = is_thinned ? whole_best : result.path;

  const Permissions permissions(world, request.mover);
  Detours detours(metrics, prepared, best);
  const auto plan_detour = [&](const PlanRequest& asked) {
    PlannedRoute route = plan_stations_with(std::ref(detours), asked, permissions, control);
    throw_if_stopped(control);
    add_work(route.result.statistics, result.statistics);
    return needs_timetable(asked) && !route.legs.empty()
               ? put_on_timetable(std::move(route), metrics, asked, control)
               : std::move(route.result);
  };
  std::vector<Footprint> taken{Footprint(best.points)};
  for (std::size_t rejected = 0;
       result.alternatives.size() < request.max_alternatives && rejected < kMostRejected;) {
    PlanResult other = plan_detour(whole);
    if (!detours.has_any()) {
      return;
    }
    const bool is_of_use =
        other.outcome == Outcome::kFound && other.path.cost <= kMostCostOfAlternative * best.cost &&
        (other.late_s == 0 || result.late_s > 0) && stops_alike(other, result, request.goal_radius_m) &&
        take_if_different(other.path, taken);
    if (is_of_use) {
      result.alternatives.push_back(is_thinned ? plan_detour(request).path : std::move(other.path));
    }
    rejected += is_of_use ? 0 : 1;
    detours.advance(is_of_use);
  }
}

}  // namespace

void add_alternatives(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                      const Control& control, const PreparedSource& prepared, PlanResult& result) {
  if (request.max_alternatives == 0 || result.outcome != Outcome::kFound || result.path.length_m == 0) {
    return;
  }
  try {
    find_alternatives(world, metrics, request, control, prepared, result);
  } catch (const Interrupted&) {
    result = {.outcome = Outcome::kInterrupted,
              .detail = "The plan was interrupted.",
              .statistics = result.statistics};
  }
}

}  // namespace overland
