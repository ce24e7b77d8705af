#include "planner/fields/field_route.h"

#include <fmt/core.h>

#include "planner/endpoints/resolver.h"
#include "planner/search/access_edges.h"

namespace overland {
namespace {

// After this many expansions without reaching a place, it is worth testing whether the place is enclosed.
constexpr std::uint64_t kPatience = 20'000;

EndpointRole role_in(const CostField& field) {
  return field.definition().search_direction == SearchDirection::kBackward ? EndpointRole::kStart
                                                                           : EndpointRole::kGoal;
}

void connect_to_level_spans(QueryContext& context, Endpoint& start) {
  constexpr float kLevelM = 1.5F;
  const Waypoint& here = start.point;
  std::vector<AccessEdge> on_spans;
  for (const RoadSegment& road : context.roads.near(PlaneBox{here.at, here.at}.grown(kOnRoadM))) {
    const double fraction = nearest_fraction(road.segment(), here.at);
    if (is_span(road.feature) && squared_distance(road.segment(), here.at) <= kOnRoadM * kOnRoadM &&
        std::abs(context.roads.height_m(road, fraction, here.at, false) - here.height_m) <= kLevelM) {
      add_edges_along(context, start, {road, fraction}, EndpointRole::kStart, on_spans);
    }
  }
  keep_passable(context, on_spans);
  std::ranges::copy(on_spans, std::back_inserter(start.access_edges));
}

// Carries a route that has reached its source on to the goal, and no further than the goal's radius.
FieldLeg completed(const CostField& field, ExtractedPath path) {
  if (path.source == nullptr) {
    return {{.best = {std::move(path.route), path.cost}}};
  }
  const FieldGoal& goal = field.definition().goals[path.source->goal];
  if (const Route& way_in = path.source->way_in;
      !way_in.empty() && distance(way_in.front().at, path.route.back().at) < kTouchM) {
    append(path.route, way_in);
  }
  if (goal.radius_m > 0) {
    stop_within(path.route, field.frame().to_plane(to_surface(goal.place.geodetic())), goal.radius_m);
  }
  return {{.best = {std::move(path.route), path.cost}}, path.source->goal};
}

class Lookup {
 public:
  Lookup(CostField& field, QueryContext& context, const FieldLimits& limits, SearchBudget& budget)
      : field_(&field),
        context_(context),
        limits_(limits),
        budget_(budget),
        resolver_(context, role_in(field), search_options_of(field.definition()),
                  role_in(field) == EndpointRole::kStart ? "the start" : "the goal", budget) {}

  FieldLeg from(const Place& place, std::optional<double> heading_deg) {
    if (std::optional<LegResult> refusal = resolver_.resolve(place, 0, heading_deg)) {
      return {std::move(*refusal)};
    }
    resolver_.face(heading_deg);
    std::optional<ExtractedPath> path = extract_path();
    while (!path && reconnect()) {
      path = extract_path();
    }
    if (!path) {
      return {explain()};
    }
    FieldLeg leg = completed(*field_, std::move(*path));
    resolver_.extend(leg.result);
    return leg.result.best.cost > limits_.max_cost ? FieldLeg{too_dear()} : leg;
  }

 private:
  // Testing for an enclosure saves growing the whole field in vain. The answer is the same either way.
  std::optional<ExtractedPath> extract_path() {
    const CostField::Query query{resolver_.endpoint(), limits_.max_cost, limits_.length_m};
    CostField::Query brief = query;
    brief.patience = kPatience;
    if (std::optional<ExtractedPath> path = field_->extract_path(brief, budget_)) {
      return path;
    }
    ReachabilitySearch& reachability = resolver_.reachability();
    if (reachability.exhausts_within(kTinyComponent) && !reachability.has_reached(goal_edges())) {
      return std::nullopt;
    }
    return field_->extract_path(query, budget_);
  }

  // Reconnects in the same order as a search between two places: first the goals, and then the start.
  bool reconnect() {
    if (CostField* const wider = &field_->with_goals_reconnected(budget_.control()); wider != field_) {
      field_ = wider;
      ++budget_.statistics().retries;
      return true;
    }
    if (largest_component() != kLargestSmallComponent) {
      return resolver_.reconnect(largest_component(), goal_edges());
    }
    LargeComponents& large = field_->large_components();
    if (large.hold(resolver_.endpoint())) {
      return false;
    }
    if (resolver_.reconnect(kLargestSmallComponent, goal_edges())) {
      return true;
    }
    if (resolver_.reachability().expanded() >= kLargestSmallComponent) {
      large.learn_from(resolver_.endpoint(), role_in(*field_), context_, budget_);
    }
    return false;
  }

  // Under a limit on cost, most places that are out of reach are simply too far away.
  std::uint64_t largest_component() const {
    if (limits_.max_cost < kUnlimited) {
      return kTinyComponent;
    }
    return resolver_.is_escaping() ? kNoBudget : kLargestSmallComponent;
  }

  std::vector<AccessEdge> goal_edges() const {
    std::vector<AccessEdge> edges;
    for (const Source& source : field_->sources()) {
      std::ranges::copy(source.end.access_edges, std::back_inserter(edges));
    }
    return edges;
  }

  LegResult too_dear() const {
    return {.outcome = Outcome::kNotInSearchArea,
            .detail = fmt::format("No route costs less than {:g}; raise max_cost, or leave it unset.",
                                  limits_.max_cost),
            .where = resolver_.endpoint().point.at};
  }

  LegResult explain() {
    const bool is_enclosed = resolver_.reachability().exhausts_within(kTinyComponent);
    if (limits_.max_cost < kUnlimited && !is_enclosed) {
      return too_dear();
    }
    return {.outcome = Outcome::kUnreachable,
            .detail = fmt::format(
                "With nodes {:g} m apart, {}.", context_.grid.spacing_m(),
                is_enclosed ? "the start is enclosed by: " + resolver_.reachability().enclosure().causes
                            : "no goal can be reached from the start"),
            .where = resolver_.endpoint().point.at};
  }

  CostField* field_;
  QueryContext& context_;
  const FieldLimits& limits_;
  SearchBudget& budget_;
  EndpointResolver resolver_;
};

}  // namespace

bool is_within_plane(const CostField& field, const Place& place) {
  return distance(to_surface(place.geodetic()), field.frame().origin()) < kFrameReachM;
}

FieldLeg look_up(CostField& field, QueryContext& context, const Place& place,
                 std::optional<double> heading_deg, const FieldLimits& limits, SearchBudget& budget) {
  if (std::optional<LegResult> refusal = field.locate_goals(budget.control())) {
    return {std::move(*refusal)};
  }
  if (is_within_plane(field, place)) {
    return Lookup(field, context, limits, budget).from(place, heading_deg);
  }
  if (ElevationSampler(context.permissions.world(), Frame(place.geodetic(), 0)).covers({})) {
    throw Failure(
        ErrorKind::kOverLimit,
        fmt::format("({:.6f}, {:.6f}) is over {:.0f} km from the field's first goal; plan to a nearer one",
                    place.latitude_deg, place.longitude_deg, kFrameReachM / 1000));
  }
  return {{.outcome = Outcome::kOffTerrain,
           .detail = off_terrain(context.permissions.world(), place, "the start")}};
}

std::optional<FieldLeg> look_up_plainly(CostField& field, const Place& place,
                                        std::optional<double> heading_deg, const FieldLimits& limits,
                                        SearchBudget& budget) {
  if (field.locate_goals(budget.control()) || !is_within_plane(field, place)) {
    return std::nullopt;
  }
  const PlanePoint at = field.frame().to_plane(to_surface(place.geodetic()));
  const Endpoint end = field.with_context([&](QueryContext& context) {
    if (!context.elevation.covers(at) || context.costmap.is_closed({at, at})) {
      return Endpoint{};
    }
    Endpoint plain = endpoint_at(context, at, place.height_m, role_in(field), heading_deg);
    if (limits.on_either_level) {
      connect_to_level_spans(context, plain);
    }
    if (heading_deg) {
      face(context, plain, *heading_deg);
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
  return completed(field, std::move(*path));
}

}  // namespace overland
