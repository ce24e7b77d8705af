#include "planner/fields/sources.h"

#include <fmt/core.h>

#include <limits>

#include "planner/endpoints/departure.h"
#include "planner/endpoints/resolver.h"

namespace overland {

SearchOptions search_options_of(const FieldDefinition& definition) {
  return {.node_spacing_m = definition.node_spacing_m,
          .snap_radius_m = definition.snap_radius_m,
          .max_expansions = std::numeric_limits<std::uint64_t>::max()};
}

std::optional<LegResult> add_sources(const FieldWorld& world, const FieldDefinition& definition,
                                     std::uint32_t goal, QueryContext& context, const Control& control,
                                     std::vector<Source>& sources) {
  const FieldGoal& given = definition.goals[goal];
  const SearchOptions options = search_options_of(definition);
  const EndpointRole role =
      definition.search_direction == SearchDirection::kBackward ? EndpointRole::kGoal : EndpointRole::kStart;
  const char* const kind = role == EndpointRole::kGoal ? "goal" : "start";
  const std::string name =
      definition.goals.size() == 1 ? fmt::format("the {}", kind) : fmt::format("{} {}", kind, goal);
  SearchBudget budget(control, options.max_expansions);

  EndpointResolver resolver(context, role, options, budget);
  double cost = given.initial_cost;
  if (role == EndpointRole::kGoal) {
    if (auto refusal = resolver.locate_goal(given.place, given.radius_m, name)) {
      return refusal;
    }
  } else {
    const Cross stay = [&](const LegQuery& query) {
      resolver.end = query.start;
      resolver.asked = query.asked_start;
      return LegResult{.best = {{query.start.point}}};
    };
    const PlanRequest request{.start = given.place, .mover = definition.mover, .search = options};
    const Departure departure = depart(context, *world.metrics, request, {.start_name = name}, stay, budget);
    if (departure.result.outcome != Outcome::kFound) {
      return departure.result;
    }
    cost += departure.result.best.cost;
  }

  std::vector<Source> found{{.goal = goal, .end = resolver.end, .cost = cost}};
  for (int tries = 0; tries < kMostReconnections && resolver.try_to_reconnect(kLargestFieldComponent, {});
       ++tries) {
    found.push_back({goal, resolver.end, resolver.way_out.route, cost + resolver.way_out.cost});
  }
  std::ranges::move(found, std::back_inserter(sources));
  return std::nullopt;
}

}  // namespace overland
