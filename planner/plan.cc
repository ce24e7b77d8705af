#include "planner/plan.h"

#include <fmt/core.h>

#include <memory>
#include <utility>

#include "planner/departure.h"
#include "planner/finish/smooth.h"
#include "planner/resolution.h"
#include "planner/search/crossing.h"
#include "planner/stretch.h"

namespace overland {
namespace {

// Where the finished route breaks a slope limit, the ground is read twice as finely, up to this.
constexpr double kMostOversampling = 8;

// Plans from each stop to the next, each in a plane of its own, and then finishes the whole.
class Planner {
 public:
  Planner(const World& world, const MetricRegistry& metrics, const PlanRequest& request, double oversampling,
          Effort& effort)
      : world_(world),
        metrics_(metrics),
        request_(request),
        oversampling_(oversampling),
        effort_(effort),
        here_(request.start) {}

  // Empty if the ground proved too rough for this oversampling.
  std::optional<PlanResult> plan() && {
    effort_.statistics().search_cost = 0;
    if (request_.search.report_explored) {
      effort_.explored().emplace();
    }
    for (std::size_t stop = 0; stop <= request_.via.size() && result_.outcome == Outcome::kFound; ++stop) {
      plan_leg(stop);
    }
    if (result_.outcome == Outcome::kFound || result_.outcome == Outcome::kPartial) {
      const auto goal_heading_deg =
          result_.outcome == Outcome::kFound ? request_.goal_heading_deg : std::nullopt;
      const FinishedLegs finished =
          finish_stretches(stretches_, request_.start_heading_deg, goal_heading_deg, effort_.control());
      if (!finished.keeps_slope_limits && oversampling_ < kMostOversampling) {
        return std::nullopt;
      }
      result_.path = make_trajectory(finished.legs, world_, request_.mover.mobility, request_.path,
                                     request_.start_heading_deg);
    }
    result_.statistics = effort_.statistics();
    result_.explored = std::move(effort_.explored()).value_or(std::vector<Strip>());
    return std::move(result_);
  }

 private:
  std::string name_of(std::size_t place) const {
    if (place == 0 || place > request_.via.size()) {
      return place == 0 ? "the start" : "the goal";
    }
    return fmt::format("via point {}", place);
  }

  std::shared_ptr<Ground> ground_towards(const Place& stop) const {
    const double distance_m = distance(to_surface(here_.geodetic()), to_surface(stop.geodetic()));
    const Frame frame(here_.geodetic(), request_.search.grid_bearing_deg.value_or(
                                            bearing_deg(here_.geodetic(), stop.geodetic())));
    const auto relief = std::make_shared<Relief>(world_, frame);
    Resolution resolution = choose_resolution(request_.search, distance_m, relief->cell_size({}));
    resolution.oversampling = oversampling_;
    return std::make_shared<Ground>(
        world_, metrics_, request_.mover, frame, resolution,
        Region::about(frame.to_plane(to_surface(stop.geodetic())), request_.search.area_width_m,
                      request_.search.area_extra_length_m),
        relief);
  }

  void plan_leg(std::size_t stop) {
    effort_.begin_leg(stop, request_.via.size() + 1);
    const bool is_last = stop == request_.via.size();
    Crossing crossing{.goal = is_last ? request_.goal : request_.via[stop],
                      .goal_radius_m = is_last ? request_.goal_radius_m : 0,
                      .start_name = name_of(stop),
                      .goal_name = name_of(stop + 1)};
    const std::shared_ptr<Ground> ground = ground_towards(crossing.goal);
    const auto cross = [&](const Crossing& how) {
      return find_route(*ground, how, request_.search, effort_);
    };
    auto [answer, escape] = stop == 0 ? depart(*ground, metrics_, request_, crossing, cross, effort_)
                                      : Departure{leave_via_point(*ground, crossing, cross)};
    if (escape) {
      stretches_.push_back(std::move(*escape));
    }
    if (!answer.best.route.empty()) {
      stretches_.push_back(
          {.ground = ground,
           .route = take_shortcuts(answer.best.route, *ground, effort_.control(),
                                   request_.search.fast ? Polish::kQuick : Polish::kThorough)});
      arrive(crossing.goal, is_last, answer);
    }
    Statistics& statistics = effort_.statistics();
    statistics.node_spacing_m = std::max(statistics.node_spacing_m, ground->resolution.node_spacing_m);
    statistics.costs_calculated += ground->steps.steps_priced();
    if (answer.outcome != Outcome::kFound) {
      result_.outcome = answer.outcome;
      result_.partial_reason = answer.partial_reason;
      result_.detail = answer.detail;
      result_.where = Place::on_ground(ground->frame.to_surface(answer.where));
    }
  }

  Answer leave_via_point(Ground& ground, Crossing crossing, const Cross& cross) const {
    auto start = locate(ground, here_, Role::kStart, crossing.start_name, 0, effort_.control());
    if (!start) {
      start.error().outcome = Outcome::kUnreachable;
      return start.error();
    }
    crossing.start = std::move(*start);
    return cross(crossing);
  }

  void arrive(const Place& stop, bool is_last, const Answer& answer) {
    const Stretch& first = stretches_.front();
    result_.start_offset_m = offset_m(request_.start, first.ground->frame.to_surface(first.route.front().at));
    const Waypoint& end = stretches_.back().route.back();
    const Geocentric reached = stretches_.back().ground->frame.to_surface(end.at);
    (is_last ? result_.goal_offset_m : result_.via_offsets_m.emplace_back()) = offset_m(stop, reached);
    here_ = Place::on_ground(reached);
    if (!end.on_ground) {
      here_.height_m = end.height_m;
    }
    effort_.statistics().search_cost += answer.best.cost;
  }

  const World& world_;
  const MetricRegistry& metrics_;
  const PlanRequest& request_;
  double oversampling_;
  Effort& effort_;
  Place here_;
  std::vector<Stretch> stretches_;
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
    if (!Relief(world, Frame(place.geodetic(), 0)).covers({})) {
      return PlanResult{
          .outcome = Outcome::kOffTerrain, .detail = off_terrain(world, place, name), .where = place};
    }
  }
  return std::nullopt;
}

}  // namespace

Expected<PlanResult> plan_route(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                                const Control& control) {
  Effort effort(control, request.search.max_expansions);
  try {
    throw_if_stopped(control);
    if (const auto too_far = check_reach(request)) {
      const auto off = find_place_off_terrain(world, request);
      return off ? Expected<PlanResult>(*off) : tl::unexpected(*too_far);
    }
    for (double oversampling = 1;; oversampling *= 2) {
      if (auto result = Planner(world, metrics, request, oversampling, effort).plan()) {
        return std::move(*result);
      }
    }
  } catch (const Interrupted&) {
    return PlanResult{.outcome = Outcome::kInterrupted,
                      .detail = "The plan was interrupted.",
                      .statistics = effort.statistics()};
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
