#include "planner/fields/sources.h"

#include <fmt/core.h>

#include <limits>

namespace overland {

SearchOptions search_options_of(const FieldDefinition& definition) {
  return {.node_spacing_m = definition.node_spacing_m,
          .snap_radius_m = definition.snap_radius_m,
          .max_expansions = std::numeric_limits<std::uint64_t>::max()};
}

std::optional<LegResult> add_sources(const FieldDefinition& definition, std::uint32_t goal,
                                     std::uint64_t largest_component, QueryContext& context,
                                     const Control& control, std::vector<Source>& sources) {
  const FieldGoal& given = definition.goals[goal];
  const bool is_goal = definition.search_direction == SearchDirection::kBackward;
  const char* const kind = is_goal ? "goal" : "start";
  SearchBudget budget(control, kNoBudget);
  EndpointResolver resolver(
      context, is_goal ? EndpointRole::kGoal : EndpointRole::kStart, search_options_of(definition),
      definition.goals.size() == 1 ? fmt::format("the {}", kind) : fmt::format("{} {}", kind, goal), budget);
  if (std::optional<LegResult> refusal = resolver.resolve(given.place, is_goal ? given.radius_m : 0)) {
    return refusal;
  }
  std::vector<Source> found;
  do {
    found.push_back(
        {goal, resolver.endpoint(), resolver.way_out().route, given.initial_cost + resolver.way_out().cost});
  } while (resolver.reconnect(largest_component, {}));
  std::ranges::move(found, std::back_inserter(sources));
  return std::nullopt;
}

}  // namespace overland
