#include <map>
#include <tuple>

#include "planner/fields/steering.h"
#include "tests/planner/fields/fields.h"
#include "tests/support/random_world.h"

namespace overland::test {
namespace {

// Every reached node and post of a whole field.
std::map<std::tuple<std::uint64_t, int, std::uint64_t>, Cost> keys_of(CostField& field) {
  std::map<std::tuple<std::uint64_t, int, std::uint64_t>, Cost> keys;
  const Control control;
  SearchBudget effort(control, kDefaultMaxExpansions);
  if (field.locate_goals(control)) {
    return keys;
  }
  const SettledLabels settled = field.settle(kUnlimited, effort);
  for (const auto& [index, tile] : settled.snapshot->labels) {
    for (int place = 0; place < kTileNodes; ++place) {
      if (tile->of_node[place] != kNever) {
        keys[{index, place, 0}] = tile->of_node[place];
      }
    }
    for (const RoadNodeLabel& road_node : tile->road_nodes) {
      if (road_node.label != kNever) {
        keys[{index, -1, road_node.road_node}] = road_node.label;
      }
    }
  }
  return keys;
}

template <class T>
void toggle(std::vector<T>& list, T added, Dice& dice) {
  if (!list.empty() && dice.chance(0.4)) {
    list.erase(list.begin() + static_cast<int>(dice.between(0, static_cast<double>(list.size()))));
  } else {
    list.push_back(std::move(added));
  }
}

// One thing that a side might learn, or unlearn. Some fall on the goal.
void change(FieldDefinition& definition, const Landscape& land, Dice& dice) {
  Overlay overlay = definition.mover.overlay ? *definition.mover.overlay : Overlay();
  const PlanePoint goal = land.local(to_surface(definition.goals.front().place.geodetic()));
  const PlanePoint at = dice.chance(0.15) ? goal + dice.within(40) : dice.within(700);
  const auto features = land.world().features().all();
  switch (dice.one_of({0, 0, 1, 2, 3, 4})) {
    case 0:
      toggle(overlay.zones, land.circle_zone(at, dice.between(3, 200)), dice);
      break;
    case 1:
      toggle(overlay.zones, land.polygon_zone({circle(at, 200, 5), circle(at, 60, 4)}, dice.between(1, 20)),
             dice);
      break;
    case 2:
      toggle(overlay.closed_feature_ids,
             features[static_cast<std::size_t>(dice.between(0, static_cast<double>(features.size())))].id,
             dice);
      break;
    case 3:
      toggle(overlay.added_roads,
             {.points = {land.surface({-150, at.y}), land.surface({150, at.y + 20})},
              .bridge = dice.chance(0.5)},
             dice);
      break;
    default:
      definition.mover.mobility.swims = !definition.mover.mobility.swims;
  }
  definition.mover.overlay = std::make_shared<Overlay>(std::move(overlay));
}

class Repairs : public ::testing::TestWithParam<std::uint32_t> {};

TEST_P(Repairs, AChainOfThemEqualsFreshFieldsHoweverFarEachHadGrown) {
  const Landscape land = random_landscape(GetParam());
  Dice dice(GetParam());
  FieldDefinition definition = field_for(random_request(land, GetParam()));
  definition.node_spacing_m = dice.one_of({12, 17, 30});
  definition.goals.push_back({.place = land.place(dice.within(700)), .initial_cost = dice.between(0, 200)});
  definition.search_direction = GetParam() % 4 == 3 ? SearchDirection::kForward : SearchDirection::kBackward;
  auto field = std::make_shared<CostField>(field_world(land), definition);
  for (int step = 0; step < 10; ++step) {
    SCOPED_TRACE(step);
    CostField fresh(field_world(land), definition);
    const Place start = land.place(dice.within(700));
    EXPECT_EQ(cost_in_field(*field, start, {}).cost, cost_in_field(fresh, start, {}).cost);
    if (definition.search_direction == SearchDirection::kBackward) {
      EXPECT_TRUE(same_path(value_of(follow_field(*field, {start})).plan,
                            value_of(follow_field(fresh, {start})).plan));
    }
    if (step == 9 || dice.chance(0.4)) {
      ASSERT_TRUE(keys_of(*field) == keys_of(fresh));
    }
    change(definition, land, dice);
    auto next = std::make_shared<CostField>(field_world(land), definition, field);
    cost_in_field(*next, land.place(dice.within(700)), {});
    field = std::move(next);
  }
}

INSTANTIATE_TEST_SUITE_P(RandomWorlds, Repairs, ::testing::Range(0U, 12U));

TEST(Repair, TheCacheRecomputesOnlyWhatAZoneOrSwimmingChanges) {
  Landscape land({.width_m = 4000, .length_m = 4000, .cell_m = 20});
  land.area("water", circle({-1500, 1500}, 100));
  FieldCache cache(kRoomyBytes);
  const auto expanded = [&](const PlanRequest& request) {
    const auto field = cache.find(field_world(land), field_for(request));
    return value_of(follow_field(*field, {request.start})).plan.statistics.nodes_expanded;
  };
  const PlanRequest tracked = land.request({-1950, -1950}, {}, "tracked");
  const std::uint64_t fresh = expanded(tracked);
  const auto is_a_small_part = ::testing::AllOf(::testing::Gt(0), ::testing::Lt(fresh / 8));
  EXPECT_THAT(expanded(with(tracked, {.zones = {land.circle_zone({1500, 0}, 100)}})), is_a_small_part);
  EXPECT_THAT(expanded(land.request({-1950, -1950}, {}, "amphibious")), is_a_small_part);
  EXPECT_EQ(expanded(tracked), 0);
  EXPECT_GT(expanded(land.request({-1950, -1950}, {}, "tracked", {.clearance_m = 9})), fresh / 2);
}

}  // namespace
}  // namespace overland::test
