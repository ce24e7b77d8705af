#include "planner/plan.h"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "planner/costmap/resolution.h"
#include "planner/endpoints/departure.h"
#include "planner/endpoints/leg_search.h"
#include "planner/smoothing/smooth.h"
#include "planner/trajectory/sections.h"

namespace overland {
namespace {

// Where the finished route breaks a slope limit, the ground is read twice as finely, up to this.
constexpr double kMostOversampling = 8;

// Plans from each stop to the next, each in a plane of its own, and then finishes the whole.
class Planner {
 public:
  Planner(const World& world, const MetricRegistry& metrics, const PlanRequest& request, double oversampling,
          SearchBudget& budget)
      : world_(world),
        metrics_(metrics),
        request_(request),
        oversampling_(oversampling),
        budget_(budget),
        here_(request.start) {}

  // Empty if the ground proved too rough for this oversampling.
  std::optional<PlanResult> plan() && {
    budget_.statistics().search_cost = 0;
    if (request_.search.report_explored) {
      budget_.explored().emplace();
    }
    for (std::size_t stop = 0; stop <= request_.via.size() && result_.outcome == Outcome::kFound; ++stop) {
      plan_leg(stop);
    }
    if (result_.outcome == Outcome::kFound || result_.outcome == Outcome::kPartial) {
      const auto goal_heading_deg =
          result_.outcome == Outcome::kFound ? request_.goal_heading_deg : std::nullopt;
      const FinishedLegs finished =
          finish_sections(sections_, request_.start_heading_deg, goal_heading_deg, budget_.control());
      if (!finished.keeps_slope_limits && oversampling_ < kMostOversampling) {
        return std::nullopt;
      }
      result_.path = make_trajectory(finished.legs, world_, request_.mover.mobility, request_.path,
                                     request_.start_heading_deg);
    }
    result_.statistics = budget_.statistics();
    result_.explored = std::move(budget_.explored()).value_or(std::vector<Strip>());
    return std::move(result_);
  }

 private:
  std::string name_of(std::size_t place) const {
    if (place == 0 || place > request_.via.size()) {
      return place == 0 ? "the start" : "the goal";
    }
    return fmt::format("via point {}", place);
  }

  std::shared_ptr<QueryContext> context_towards(const Place& stop) const {
    const double distance_m = distance(to_surface(here_.geodetic()), to_surface(stop.geodetic()));
    const Frame frame(here_.geodetic(), request_.search.grid_bearing_deg.value_or(
                                            bearing_deg(here_.geodetic(), stop.geodetic())));
    const auto elevation = std::make_shared<ElevationSampler>(world_, frame);
    Resolution resolution = choose_resolution(request_.search, distance_m, elevation->cell_size({}));
    resolution.oversampling = oversampling_;
    return std::make_shared<QueryContext>(
        world_, metrics_, request_.mover, frame, resolution,
        SearchArea::about(frame.to_plane(to_surface(stop.geodetic())), request_.search.area_width_m,
                          request_.search.area_extra_length_m),
        elevation);
  }

  void plan_leg(std::size_t stop) {
    budget_.begin_leg(stop, request_.via.size() + 1);
    const bool is_last = stop == request_.via.size();
    LegQuery query{.goal = is_last ? request_.goal : request_.via[stop],
                   .goal_radius_m = is_last ? request_.goal_radius_m : 0,
                   .start_name = name_of(stop),
                   .goal_name = name_of(stop + 1)};
    const std::shared_ptr<QueryContext> context = context_towards(query.goal);
    const auto cross = [&](const LegQuery& how) {
      return find_route(*context, how, request_.search, budget_);
    };
    auto [result, escape] = stop == 0 ? depart(*context, metrics_, request_, query, cross, budget_)
                                      : Departure{leave_via_point(*context, query, cross)};
    if (escape) {
      sections_.push_back(std::move(*escape));
    }
    if (!result.best.route.empty()) {
      sections_.push_back(
          {.context = context,
           .route = take_shortcuts(result.best.route, *context, budget_.control(),
                                   request_.search.fast ? Smoothing::kQuick : Smoothing::kThorough)});
      arrive(query.goal, is_last, result);
    }
    Statistics& statistics = budget_.statistics();
    statistics.node_spacing_m = std::max(statistics.node_spacing_m, context->resolution.node_spacing_m);
    statistics.costs_calculated += context->steps.steps_priced();
    if (result.outcome != Outcome::kFound) {
      result_.outcome = result.outcome;
      result_.partial_reason = result.partial_reason;
      result_.detail = result.detail;
      result_.where = Place::on_ground(context->frame.to_surface(result.where));
    }
  }

  LegResult leave_via_point(QueryContext& context, LegQuery query, const Cross& cross) const {
    auto start = locate(context, here_, EndpointRole::kStart, query.start_name, 0, budget_.control());
    if (!start) {
      start.error().outcome = Outcome::kUnreachable;
      return start.error();
    }
    query.start = std::move(*start);
    return cross(query);
  }

  void arrive(const Place& stop, bool is_last, const LegResult& result) {
    const RouteSection& first = sections_.front();
    result_.start_offset_m =
        offset_m(request_.start, first.context->frame.to_surface(first.route.front().at));
    const Waypoint& end = sections_.back().route.back();
    const Geocentric reached = sections_.back().context->frame.to_surface(end.at);
    (is_last ? result_.goal_offset_m : result_.via_offsets_m.emplace_back()) = offset_m(stop, reached);
    here_ = Place::on_ground(reached);
    if (!end.on_ground) {
      here_.height_m = end.height_m;
    }
    budget_.statistics().search_cost += result.best.cost;
  }

  const World& world_;
  const MetricRegistry& metrics_;
  const PlanRequest& request_;
  double oversampling_;
  SearchBudget& budget_;
  Place here_;
  std::vector<RouteSection> sections_;
  PlanResult result_;
};

std::optional<Error> check_reach(const PlanRequest& request) {
  for (std::size_t stop = 0; stop <= request.via.size(); ++stop) {
    const bool is_last = stop == request.via.size();
    const Place& from = stop == 0 ? request.start : request.via[stop - 1];
    const double leg_m = distance(to_surface(from.geodetic()),
                                  to_surface((is_last ? request.goal : request.via[stop]).geodetic()));
    if (leg_m > kFarthestGoalM) {
      return Error{ErrorKind::kOverLimit, fmt::format("{}: is {:.0f} km from the place before it, and the "
                                                      "limit is {:.0f} km; add via points between them",
                                                      is_last ? "goal" : fmt::format("via[{}]", stop),
                                                      leg_m / 1000, kFarthestGoalM / 1000)};
    }
  }
  return std::nullopt;
}

// A place off the terrain is an answer, however far away it is.
std::optional<PlanResult> find_place_off_terrain(const World& world, const PlanRequest& request) {
  std::vector<std::pair<Place, std::string>> places{{request.start, "the start"}, {request.goal, "the goal"}};
  for (std::size_t i = 0; i < request.via.size(); ++i) {
    places.emplace_back(request.via[i], fmt::format("via point {}", i + 1));
  }
  for (const auto& [place, name] : places) {
    if (!ElevationSampler(world, Frame(place.geodetic(), 0)).covers({})) {
      return PlanResult{
          .outcome = Outcome::kOffTerrain, .detail = off_terrain(world, place, name), .where = place};
    }
  }
  return std::nullopt;
}

}  // namespace

Expected<PlanResult> plan_route(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                                const Control& control) {
  SearchBudget budget(control, request.search.max_expansions);
  try {
    throw_if_stopped(control);
    if (const auto too_far = check_reach(request)) {
      const auto off = find_place_off_terrain(world, request);
      return off ? Expected<PlanResult>(*off) : tl::unexpected(*too_far);
    }
    for (double oversampling = 1;; oversampling *= 2) {
      if (auto result = Planner(world, metrics, request, oversampling, budget).plan()) {
        return std::move(*result);
      }
    }
  } catch (const Interrupted&) {
    return PlanResult{.outcome = Outcome::kInterrupted,
                      .detail = "The plan was interrupted.",
                      .statistics = budget.statistics()};
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
