#include "planner/fields/sources.h"

#include <fmt/core.h>

#include <limits>

#include "planner/departure.h"
#include "planner/search/terminus.h"

namespace overland {

SearchOptions search_options_of(const FieldDefinition& definition) {
  return {.node_spacing_m = definition.node_spacing_m,
          .snap_radius_m = definition.snap_radius_m,
          .max_expansions = std::numeric_limits<std::uint64_t>::max()};
}

std::optional<Answer> add_sources(const FieldWorld& world, const FieldDefinition& definition,
                                  std::uint32_t goal, Ground& ground, const Control& control,
                                  std::vector<Source>& sources) {
  const FieldGoal& given = definition.goals[goal];
  const SearchOptions options = search_options_of(definition);
  const Role role = definition.sense == Sense::kBackward ? Role::kGoal : Role::kStart;
  const char* const kind = role == Role::kGoal ? "goal" : "start";
  const std::string name =
      definition.goals.size() == 1 ? fmt::format("the {}", kind) : fmt::format("{} {}", kind, goal);
  Effort effort(control, options.max_expansions);

  Terminus terminus(ground, role, options, effort);
  double cost = given.initial_cost;
  if (role == Role::kGoal) {
    if (auto refusal = terminus.locate_goal(given.place, given.radius_m, name)) {
      return refusal;
    }
  } else {
    const Cross stay = [&](const Crossing& crossing) {
      terminus.end = crossing.start;
      terminus.asked = crossing.asked_start;
      return Answer{.best = {{crossing.start.point}}};
    };
    const PlanRequest request{.start = given.place, .mover = definition.mover, .search = options};
    const Departure departure = depart(ground, *world.metrics, request, {.start_name = name}, stay, effort);
    if (departure.answer.outcome != Outcome::kFound) {
      return departure.answer;
    }
    cost += departure.answer.best.cost;
  }

  std::vector<Source> found{{.goal = goal, .end = terminus.end, .cost = cost}};
  for (int tries = 0; tries < kMostFreeings && terminus.try_to_free(kLargestFieldPocket, {}); ++tries) {
    found.push_back({goal, terminus.end, terminus.way_out.route, cost + terminus.way_out.cost});
  }
  std::ranges::move(found, std::back_inserter(sources));
  return std::nullopt;
}

}  // namespace overland
