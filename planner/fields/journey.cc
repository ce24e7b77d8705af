#include "planner/fields/journey.h"

#include <fmt/core.h>

#include "planner/ground/along.h"
#include "planner/search/terminus.h"

namespace overland {
namespace {

// After this many expansions without reaching a place, it is worth seeing whether the place is walled in.
constexpr std::uint64_t kPatience = 20'000;

Role role_in(const CostField& field) {
  return field.definition().sense == Sense::kBackward ? Role::kStart : Role::kGoal;
}

void link_along_level_spans(Ground& ground, End& start) {
  constexpr float kLevelM = 1.5F;
  const Post here{.at = start.point.at, .height_m = start.point.height_m};
  for (const Line& line : ground.lines.near(PlaneBox{here.at, here.at}.grown(kOnRoadM))) {
    const double fraction = nearest_fraction(line.segment(), here.at);
    if (!is_span(line.feature) || squared_distance(line.segment(), here.at) > kOnRoadM * kOnRoadM ||
        std::abs(ground.lines.height_m(line, fraction, here.at, false) - here.height_m) > kLevelM) {
      continue;
    }
    for (const bool forward : {false, true}) {
      Link link{.post = ground.lines.post(line, line.interval_at(fraction) + static_cast<int>(forward))};
      link.leg = leg_along(line, forward, here, link.post);
      link.cost = ground.legs.price({&link.leg, 1}, ground.slope_limits).front().cost;
      if (!std::isinf(link.cost) && !is_barred(ground, line, forward, link.leg)) {
        start.links.push_back(link);
      }
    }
  }
}

// Carries a route that has reached its source on to the goal, and no further than the goal's radius.
PricedRoute completed(const CostField& field, Descent descent) {
  if (descent.source != nullptr) {
    const FieldGoal& goal = field.definition().goals[descent.source->goal];
    if (const Route& way_in = descent.source->way_in;
        !way_in.empty() && distance(way_in.front().at, descent.route.back().at) < kTouchM) {
      append(descent.route, way_in);
    }
    const PlanePoint centre = field.frame().to_plane(to_surface(goal.place.geodetic()));
    if (goal.radius_m > 0) {
      stop_within(descent.route, centre, goal.radius_m);
    }
  }
  return {std::move(descent.route), descent.cost};
}

class Traveller {
 public:
  Traveller(CostField& field, Ground& ground, const JourneyLimits& limits, Effort& effort)
      : field_(field),
        ground_(ground),
        limits_(limits),
        effort_(effort),
        options_(search_options_of(field.definition())) {}

  Journey from(const Place& place) {
    Departure departure;
    if (role_in(field_) == Role::kStart) {
      const Cross cross = [&](const Crossing& crossing) {
        Terminus start(ground_, Role::kStart, options_, effort_);
        start.end = crossing.start;
        start.asked = crossing.asked_start;
        return go_on(start);
      };
      const PlanRequest request{.start = place, .mover = field_.definition().mover, .search = options_};
      departure =
          depart(ground_, *field_.world().metrics, request, {.start_name = "the start"}, cross, effort_);
    } else {
      Terminus goal(ground_, Role::kGoal, options_, effort_);
      const std::optional<Answer> refusal = goal.locate_goal(place, 0, "the goal");
      departure.answer = refusal ? *refusal : go_on(goal);
    }
    if (departure.answer.outcome == Outcome::kFound && departure.answer.best.cost > limits_.max_cost) {
      return {{too_dear(ground_.frame.to_plane(to_surface(place.geodetic())))}};
    }
    return {std::move(departure), source_};
  }

 private:
  Answer go_on(Terminus& terminus) {
    std::optional<Descent> descent = descend(terminus);
    for (int freed = 0;
         !descent && freed < kMostFreeings && terminus.try_to_free(kLargestFieldPocket, goal_links());
         ++freed) {
      descent = field_.descend({terminus.end, limits_.max_cost, limits_.length_m}, effort_);
    }
    if (!descent) {
      return cut_off(terminus);
    }
    source_ = descent->source;
    return {.best = joined(terminus.way_out, completed(field_, std::move(*descent)))};
  }

  // A walled-in place should not cost the rest of the field. The answer is the same either way.
  std::optional<Descent> descend(Terminus& terminus) {
    CostField::Query query{terminus.end, limits_.max_cost, limits_.length_m};
    query.patience = kPatience;
    if (std::optional<Descent> descent = field_.descend(query, effort_)) {
      return descent;
    }
    if (terminus.flood().runs_dry_within(kLargestFieldPocket) &&
        !terminus.flood().has_reached(goal_links())) {
      return std::nullopt;
    }
    return field_.descend({terminus.end, limits_.max_cost, limits_.length_m}, effort_);
  }

  std::span<const Link> goal_links() {
    if (goal_links_.empty()) {
      for (const Source& source : field_.sources()) {
        std::ranges::copy(source.end.links, std::back_inserter(goal_links_));
      }
    }
    return goal_links_;
  }

  Answer too_dear(PlanePoint where) const {
    return {.outcome = Outcome::kNotInSearchArea,
            .detail = fmt::format("No route costs less than {:g}; raise max_cost, or leave it unset.",
                                  limits_.max_cost),
            .where = where};
  }

  Answer cut_off(Terminus& terminus) const {
    const PlanePoint where = terminus.end.point.at;
    const bool is_enclosed = terminus.flood().runs_dry_within(kLargestFieldPocket);
    if (limits_.max_cost < kUnlimited && !is_enclosed) {
      return too_dear(where);
    }
    return {
        .outcome = Outcome::kUnreachable,
        .detail = fmt::format("With nodes {:g} m apart, {}.", ground_.grid.spacing_m(),
                              is_enclosed ? "the start is enclosed by: " + terminus.flood().enclosure().causes
                                          : "no goal can be reached from the start"),
        .where = where};
  }

  CostField& field_;
  Ground& ground_;
  const JourneyLimits& limits_;
  Effort& effort_;
  const SearchOptions options_;
  std::vector<Link> goal_links_;
  const Source* source_ = nullptr;
};

}  // namespace

bool is_within_plane(const CostField& field, const Place& place) {
  return distance(to_surface(place.geodetic()), field.frame().origin()) < kFrameReachM;
}

Journey travel(CostField& field, Ground& ground, const Place& place, const JourneyLimits& limits,
               Effort& effort) {
  if (std::optional<Answer> refusal = field.locate_goals(effort.control())) {
    return {{std::move(*refusal)}};
  }
  if (is_within_plane(field, place)) {
    return Traveller(field, ground, limits, effort).from(place);
  }
  if (Relief(ground.world, Frame(place.geodetic(), 0)).covers({})) {
    throw Failure(
        ErrorKind::kOverLimit,
        fmt::format("({:.6f}, {:.6f}) is over {:.0f} km from the field's first goal; plan to a nearer one",
                    place.latitude_deg, place.longitude_deg, kFrameReachM / 1000));
  }
  return {{{.outcome = Outcome::kOffTerrain, .detail = off_terrain(ground.world, place, "the start")}}};
}

std::optional<Journey> travel_plainly(CostField& field, const Place& place, const JourneyLimits& limits,
                                      Effort& effort) {
  if (field.locate_goals(effort.control()) || !is_within_plane(field, place)) {
    return std::nullopt;
  }
  const PlanePoint at = field.frame().to_plane(to_surface(place.geodetic()));
  const End end = field.with_ground([&](Ground& ground) {
    if (!ground.relief.covers(at) || ground.is_shut({at, at})) {
      return End{};
    }
    End plain = end_at(ground, at, place.height_m, role_in(field));
    if (limits.on_either_level) {
      link_along_level_spans(ground, plain);
    }
    return plain;
  });
  std::optional<Descent> descent =
      end.links.empty() ? std::nullopt
                        : field.descend({end, limits.max_cost, limits.length_m, kPatience}, effort);
  if (!descent) {
    return std::nullopt;
  }
  const Source* const source = descent->source;
  return Journey{{{.best = completed(field, std::move(*descent))}}, source};
}

}  // namespace overland
