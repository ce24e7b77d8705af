#include "engine/wire/read_field.h"

#include "engine/wire/read_position.h"

namespace overland {

FieldDefinition read_field(const v1::Field& field, const ServedWorld& world, OverlayStore& overlays,
                           const RequestPath& at) {
  constexpr double kMostRadiiM = 1'000'000;
  const RequestPath goals = at / "goals";
  goals.require(!field.goals().empty(), "at least one goal");
  goals.count_at_most(field.goals_size(), kMaxFieldGoals);
  FieldDefinition definition = read_field_rules(field, world, overlays, at);
  double radii_m = 0;
  for (int i = 0; i < field.goals_size(); ++i) {
    const v1::FieldGoal& goal = field.goals(i);
    definition.goals.push_back(
        {.place = read_position(goal.position(), world, goals[i] / "position"),
         .initial_cost = (goals[i] / "initial_cost").within(goal.initial_cost(), 0, 1e12),
         .radius_m = (goals[i] / "radius_m").within(goal.radius_m(), 0, 10'000)});
    radii_m += goal.radius_m();
  }
  if (radii_m > kMostRadiiM) {
    goals.fail("their radii add up to over 1000 km; give fewer or smaller ones");
  }
  return definition;
}

std::vector<Place> read_places(const google::protobuf::RepeatedPtrField<v1::Position>& positions,
                               const ServedWorld& world, const RequestPath& at) {
  at.require(!positions.empty(), "at least one position");
  at.count_at_most(positions.size(), kMaxFieldGoals);
  std::vector<Place> places;
  places.reserve(positions.size());
  for (int i = 0; i < positions.size(); ++i) {
    places.push_back(read_position(positions[i], world, at[i]));
  }
  return places;
}

std::optional<double> read_max_cost(bool present, double max_cost, const RequestPath& at) {
  return present ? std::optional(at.positive(max_cost, 1e15)) : std::nullopt;
}

}  // namespace overland
