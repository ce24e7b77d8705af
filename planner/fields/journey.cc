#include "planner/fields/journey.h"

#include <fmt/core.h>

#include "planner/costmap/road_edges.h"
#include "planner/endpoints/resolver.h"

namespace overland {
namespace {

// After this many expansions without reaching a place, it is worth seeing whether the place is walled in.
constexpr std::uint64_t kPatience = 20'000;

EndpointRole role_in(const CostField& field) {
  return field.definition().search_direction == SearchDirection::kBackward ? EndpointRole::kStart
                                                                           : EndpointRole::kGoal;
}

void connect_to_level_spans(QueryContext& context, Endpoint& start) {
  constexpr float kLevelM = 1.5F;
  const RoadNode here{.at = start.point.at, .height_m = start.point.height_m};
  for (const RoadSegment& road : context.roads.near(PlaneBox{here.at, here.at}.grown(kOnRoadM))) {
    const double fraction = nearest_fraction(road.segment(), here.at);
    if (!is_span(road.feature) || squared_distance(road.segment(), here.at) > kOnRoadM * kOnRoadM ||
        std::abs(context.roads.height_m(road, fraction, here.at, false) - here.height_m) > kLevelM) {
      continue;
    }
    for (const bool forward : {false, true}) {
      AccessEdge edge{
          .road_node = context.roads.road_node(road, road.interval_at(fraction) + static_cast<int>(forward))};
      edge.segment = segment_along(road, forward, here, edge.road_node);
      edge.cost = context.segments.price({&edge.segment, 1}, context.slope_limits).front().cost;
      if (!std::isinf(edge.cost) && !is_barred(context, road, forward, edge.segment)) {
        start.access_edges.push_back(edge);
      }
    }
  }
}

// Carries a route that has reached its source on to the goal, and no further than the goal's radius.
PricedRoute completed(const CostField& field, ExtractedPath path) {
  if (path.source != nullptr) {
    const FieldGoal& goal = field.definition().goals[path.source->goal];
    if (const Route& way_in = path.source->way_in;
        !way_in.empty() && distance(way_in.front().at, path.route.back().at) < kTouchM) {
      append(path.route, way_in);
    }
    const PlanePoint centre = field.frame().to_plane(to_surface(goal.place.geodetic()));
    if (goal.radius_m > 0) {
      stop_within(path.route, centre, goal.radius_m);
    }
  }
  return {std::move(path.route), path.cost};
}

class Traveller {
 public:
  Traveller(CostField& field, QueryContext& context, const JourneyLimits& limits, SearchBudget& budget)
      : field_(field),
        context_(context),
        limits_(limits),
        budget_(budget),
        options_(search_options_of(field.definition())) {}

  Journey from(const Place& place) {
    Departure departure;
    if (role_in(field_) == EndpointRole::kStart) {
      const Cross cross = [&](const LegQuery& query) {
        EndpointResolver start(context_, EndpointRole::kStart, options_, budget_);
        start.end = query.start;
        start.asked = query.asked_start;
        return go_on(start);
      };
      const PlanRequest request{.start = place, .mover = field_.definition().mover, .search = options_};
      departure =
          depart(context_, *field_.world().metrics, request, {.start_name = "the start"}, cross, budget_);
    } else {
      EndpointResolver goal(context_, EndpointRole::kGoal, options_, budget_);
      const std::optional<LegResult> refusal = goal.locate_goal(place, 0, "the goal");
      departure.result = refusal ? *refusal : go_on(goal);
    }
    if (departure.result.outcome == Outcome::kFound && departure.result.best.cost > limits_.max_cost) {
      return {{too_dear(context_.frame.to_plane(to_surface(place.geodetic())))}};
    }
    return {std::move(departure), source_};
  }

 private:
  LegResult go_on(EndpointResolver& resolver) {
    std::optional<ExtractedPath> path = extract_path(resolver);
    for (int freed = 0; !path && freed < kMostReconnections &&
                        resolver.try_to_reconnect(kLargestFieldComponent, goal_edges());
         ++freed) {
      path = field_.extract_path({resolver.end, limits_.max_cost, limits_.length_m}, budget_);
    }
    if (!path) {
      return cut_off(resolver);
    }
    source_ = path->source;
    return {.best = joined(resolver.way_out, completed(field_, std::move(*path)))};
  }

  // A walled-in place should not cost the rest of the field. The answer is the same either way.
  std::optional<ExtractedPath> extract_path(EndpointResolver& resolver) {
    CostField::Query query{resolver.end, limits_.max_cost, limits_.length_m};
    query.patience = kPatience;
    if (std::optional<ExtractedPath> path = field_.extract_path(query, budget_)) {
      return path;
    }
    if (resolver.reachability().exhausts_within(kLargestFieldComponent) &&
        !resolver.reachability().has_reached(goal_edges())) {
      return std::nullopt;
    }
    return field_.extract_path({resolver.end, limits_.max_cost, limits_.length_m}, budget_);
  }

  std::span<const AccessEdge> goal_edges() {
    if (goal_edges_.empty()) {
      for (const Source& source : field_.sources()) {
        std::ranges::copy(source.end.access_edges, std::back_inserter(goal_edges_));
      }
    }
    return goal_edges_;
  }

  LegResult too_dear(PlanePoint where) const {
    return {.outcome = Outcome::kNotInSearchArea,
            .detail = fmt::format("No route costs less than {:g}; raise max_cost, or leave it unset.",
                                  limits_.max_cost),
            .where = where};
  }

  LegResult cut_off(EndpointResolver& resolver) const {
    const PlanePoint where = resolver.end.point.at;
    const bool is_enclosed = resolver.reachability().exhausts_within(kLargestFieldComponent);
    if (limits_.max_cost < kUnlimited && !is_enclosed) {
      return too_dear(where);
    }
    return {.outcome = Outcome::kUnreachable,
            .detail = fmt::format(
                "With nodes {:g} m apart, {}.", context_.grid.spacing_m(),
                is_enclosed ? "the start is enclosed by: " + resolver.reachability().enclosure().causes
                            : "no goal can be reached from the start"),
            .where = where};
  }

  CostField& field_;
  QueryContext& context_;
  const JourneyLimits& limits_;
  SearchBudget& budget_;
  const SearchOptions options_;
  std::vector<AccessEdge> goal_edges_;
  const Source* source_ = nullptr;
};

}  // namespace

bool is_within_plane(const CostField& field, const Place& place) {
  return distance(to_surface(place.geodetic()), field.frame().origin()) < kFrameReachM;
}

Journey travel(CostField& field, QueryContext& context, const Place& place, const JourneyLimits& limits,
               SearchBudget& budget) {
  if (std::optional<LegResult> refusal = field.locate_goals(budget.control())) {
    return {{std::move(*refusal)}};
  }
  if (is_within_plane(field, place)) {
    return Traveller(field, context, limits, budget).from(place);
  }
  if (ElevationSampler(context.world, Frame(place.geodetic(), 0)).covers({})) {
    throw Failure(
        ErrorKind::kOverLimit,
        fmt::format("({:.6f}, {:.6f}) is over {:.0f} km from the field's first goal; plan to a nearer one",
                    place.latitude_deg, place.longitude_deg, kFrameReachM / 1000));
  }
  return {{{.outcome = Outcome::kOffTerrain, .detail = off_terrain(context.world, place, "the start")}}};
}

std::optional<Journey> travel_plainly(CostField& field, const Place& place, const JourneyLimits& limits,
                                      SearchBudget& budget) {
  if (field.locate_goals(budget.control()) || !is_within_plane(field, place)) {
    return std::nullopt;
  }
  const PlanePoint at = field.frame().to_plane(to_surface(place.geodetic()));
  const Endpoint end = field.with_context([&](QueryContext& context) {
    if (!context.elevation.covers(at) || context.is_closed({at, at})) {
      return Endpoint{};
    }
    Endpoint plain = endpoint_at(context, at, place.height_m, role_in(field));
    if (limits.on_either_level) {
      connect_to_level_spans(context, plain);
    }
    return plain;
  });
  std::optional<ExtractedPath> path =
      end.access_edges.empty()
          ? std::nullopt
          : field.extract_path({end, limits.max_cost, limits.length_m, kPatience}, budget);
  if (!path) {
    return std::nullopt;
  }
  const Source* const source = path->source;
  return Journey{{{.best = completed(field, std::move(*path))}}, source};
}

}  // namespace overland
