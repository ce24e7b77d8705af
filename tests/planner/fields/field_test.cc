#include <cmath>
#include <numbers>
#include <thread>

#include "planner/endpoints/leg_search.h"
#include "planner/fields/matrix.h"
#include "planner/fields/outline.h"
#include "planner/fields/reach.h"
#include "planner/fields/steering.h"
#include "planner/legs.h"
#include "planner/plan.h"
#include "tests/planner/fields/fields.h"
#include "tests/support/random_world.h"
#include "tests/support/sketch.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;

Landscape hillside() {
  return Landscape({.height_m = [](PlanePoint p) { return 500 + 0.12 * p.y + 15 * std::sin(p.x / 90); }});
}

const char* const kRiverAndBridge = R"(
  . . . . ~ . . .
  . S . . ~ . G .
  . . . . ~ . . .
  . . . a = b . .
  . . . . ~ . . .
)";

TEST(Fields, BackwardFieldEqualsForwardSearchThoughUphillAndDownhillDiffer) {
  const Landscape land = hillside();
  const auto costs = [&](PlanePoint from, PlanePoint to) {
    PlanRequest request = land.request(from, to, "foot");
    request.search.node_spacing_m = 20;
    CostField field(field_world(land), field_for(request));
    const std::shared_ptr<QueryContext> context = field.borrow_context();
    const Control control;
    SearchBudget budget(control, kNoBudget);
    return std::pair(follow(land, field, request).statistics.search_cost,
                     search_leg(*context, {request.start, request.goal}, budget).best.cost);
  };
  const auto [field_up, search_up] = costs({0, -700}, {0, 700});
  const auto [field_down, search_down] = costs({0, 700}, {0, -700});
  EXPECT_NEAR(field_up, search_up, 2e-4 * search_up);
  EXPECT_NEAR(field_down, search_down, 2e-4 * search_down);
  EXPECT_GT(field_up, 1.2 * field_down);
}

TEST(Fields, CostsOnFlatGroundAreWithinThreePerCentInEveryDirection) {
  const Landscape land;
  FieldDefinition definition = field_for(land.request({}, {}, "foot", {.cross_country_penalty = 0}));
  definition.mover.metric = "distance";
  CostField field(field_world(land), definition);
  for (int degrees = 0; degrees < 360; degrees += 7) {
    EXPECT_NEAR(cost_in_field(field, land.place(towards(degrees, 900)), {}).cost, 900 * 1.015, 900 * 0.015)
        << degrees;
  }
}

TEST(Fields, EachStartTakesItsCheapestGoalWithInitialCostsCounted) {
  const Landscape land;
  FieldDefinition definition = field_for(land.request({}, {-600, 0}, "foot"));
  definition.mover.metric = "distance";
  definition.mover.mobility.cross_country_penalty = 0;
  definition.goals.push_back({.place = land.place({5000, 0})});  // Off the terrain.
  definition.goals.push_back({.place = land.place({600, 0}), .initial_cost = 400});
  CostField field(field_world(land), definition);
  const FieldRoute west = value_of(follow_field(field, {land.place({150, 0})}));
  const FieldRoute east = value_of(follow_field(field, {land.place({250, 0})}));
  EXPECT_EQ(west.goal, 0);
  EXPECT_EQ(east.goal, 2);
  EXPECT_NEAR(east.plan.path.length_m, 350, 0.1);
  EXPECT_NEAR(steer(field, {land.place({250, 0})}).remaining_cost, 750, 0.5);
  EXPECT_NEAR(steer(field, {land.place({250, 0})}).heading_deg, 90, 0.5);
  EXPECT_EQ(steer(field, {land.place({-600, 0})}).distance_m, 0);
  EXPECT_EQ(steer(field, {.start = land.place({250, 0}), .max_cost = 700}).outcome,
            Outcome::kNotInSearchArea);
}

TEST(Fields, GrowOnlyAsFarAsTheyAreAskedAndResume) {
  const Landscape land;
  CostField field(field_world(land), field_for(land.request({}, {}, "foot")));
  const auto expanded = [&](PlanePoint start) {
    return value_of(follow_field(field, {land.place(start)})).plan.statistics.nodes_expanded;
  };
  const auto near = expanded({100, 0});
  EXPECT_GT(near, 0);
  EXPECT_GT(expanded({900, 0}), 20 * near);
  EXPECT_EQ(expanded({0, 500}), 0);
}

TEST(Fields, RoutesKeepEveryPromiseAndAgreeWithSearchesOnRandomWorlds) {
  int found = 0;
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Landscape land = random_landscape(seed / 8);
    PlanRequest request = random_request(land, seed);
    request.via.clear();
    CostField field(field_world(land), field_for(request));
    const Route route = follow(land, field, request);
    found += static_cast<int>(route.outcome == Outcome::kFound);
    const Steering steering = steer(field, {request.start});
    EXPECT_EQ(steering.outcome, route.outcome);
    EXPECT_EQ(steering.remaining_cost, route.statistics.search_cost);
  }
  EXPECT_GT(found, 25);
}

TEST(Fields, SteeringLeadsOutOfAZoneAndOverTheBridge) {
  const Sketch map{kRiverAndBridge};
  const PlanRequest request = with(map.request("truck"), {.zones = {map.circle_zone(map.at('S'), 40)}});
  CostField field(field_world(map), field_for(request));
  EXPECT_TRUE(steer(field, {request.start}).escaping);
  EXPECT_TRUE(follow(map, field, request).path.points.front().escaping);

  PlanePoint here = map.at('S');
  double nearest_bridge_m = kUnlimited;
  for (int frame = 0; frame < 1000; ++frame) {
    const Steering steering = steer(field, {map.place(here)});
    ASSERT_EQ(steering.outcome, Outcome::kFound);
    if (steering.distance_m == 0) {
      break;
    }
    here = here + towards(steering.heading_deg, std::min(3.0, steering.distance_m));
    nearest_bridge_m = std::min(nearest_bridge_m, distance(here, map.at('=')));
  }
  EXPECT_LT(distance(here, map.at('G')), 0.5);
  EXPECT_LT(nearest_bridge_m, 2);
}

TEST(Fields, AHundredEntitiesAcrossARiverCostOneFieldAndABridgeEndsThatAnswer) {
  Landscape land({.width_m = 3000, .length_m = 3000});
  land.line("river", {{0, -1600}, {0, 1600}});
  FieldCache cache(kRoomyBytes);
  const PlanRequest request = land.request({}, {500, 0}, "truck");
  const auto send_all = [&](const PlanRequest& rules, Outcome expected) {
    std::vector<std::uint64_t> expanded;
    for (int i = 0; i < 100; ++i) {
      const auto field = cache.find(field_world(land), field_for(rules));
      const PlanResult plan = value_of(follow_field(*field, {land.place({-300, 10.0 * i - 500})})).plan;
      EXPECT_EQ(plan.outcome, expected);
      expanded.push_back(plan.statistics.nodes_expanded);
    }
    return expanded;
  };
  const std::vector<std::uint64_t> expanded = send_all(request, Outcome::kUnreachable);
  EXPECT_LT(*std::max_element(expanded.begin() + 1, expanded.end()), expanded.front() / 50);
  const AddedRoad bridge{.points = {land.surface({-30, 0}), land.surface({30, 0})}, .bridge = true};
  send_all(with(request, {.added_roads = {bridge}}), Outcome::kFound);
  send_all(request, Outcome::kUnreachable);
}

TEST(Fields, EndsInYardsWithNarrowGatesAreLedOut) {
  Landscape land;
  for (const double x : {-400.0, 400.0}) {
    land.line("barrier",
              {{x + 7, 20}, {x + 25, 20}, {x + 25, -25}, {x - 25, -25}, {x - 25, 20}, {x + 3, 20}});
  }
  PlanRequest request = land.request({-400, 0}, {400, 0}, "foot", {.clearance_m = 1.2});
  CostField field(field_world(land), field_for(request));
  EXPECT_THAT(follow(land, field, request),
              ::testing::AllOf(PassesThrough({-395, 20}, 1), PassesThrough({405, 20}, 1)));
  request.search.node_spacing_m = field.grid().spacing_m();
  CostField fixed(field_world(land), field_for(request));
  EXPECT_THAT(follow(land, fixed, request).detail, HasSubstr("enclosed by: barrier"));
}

TEST(Fields, CostsTooLargeForTheIntegersStillAddUpAndLeaveOthersAlone) {
  const Landscape land({.width_m = 800, .length_m = 800});
  const PlanRequest request =
      with(land.request({300, 0}, {-300, 0}, "foot"), {.zones = {land.circle_zone({300, 0}, 60, 1e6)}});
  CostField field(field_world(land), field_for(request));
  const double outside = steer(field, {land.place({})}).remaining_cost;
  EXPECT_NEAR(steer(field, {request.start}).remaining_cost / (outside / 300 * 60e6), 1, 0.2);
  EXPECT_EQ(steer(field, {land.place({})}).remaining_cost, outside);
}

TEST(Fields, ThreadsShareOneSearchAndAnInterruptedCallerSpoilsNothing) {
  const Landscape land = hillside();
  const PlanRequest request = land.request({-900, -900}, {900, 900}, "foot");
  CostField alone(field_world(land), field_for(request));
  const PlanResult expected = value_of(follow_field(alone, {request.start})).plan;

  FieldCache cache(kRoomyBytes);
  std::stop_source stop;
  const Control stopping{.stop = stop.get_token(), .on_progress = [&](const Progress& progress) {
                           if (progress.nodes_expanded > 2000) {
                             stop.request_stop();
                           }
                         }};
  const auto plan = [&](const Control& control) {
    return value_of(
               follow_field(*cache.find(field_world(land), field_for(request)), {request.start}, control))
        .plan;
  };
  const PlanResult stopped = plan(stopping);
  EXPECT_EQ(stopped.outcome, Outcome::kInterrupted);
  std::vector<PlanResult> results(8);
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (PlanResult& result : results) {
    threads.emplace_back([&] { result = plan({}); });
  }
  threads.clear();
  std::uint64_t expanded = stopped.statistics.nodes_expanded;
  for (const PlanResult& result : results) {
    EXPECT_TRUE(same_path(result, expected));
    expanded += result.statistics.nodes_expanded;
  }
  EXPECT_LT(expanded, 2 * expected.statistics.nodes_expanded);
}

TEST(Fields, TheCacheKeepsToItsBudgetAndKeepsWhatWasLastUsed) {
  const Landscape land;
  constexpr std::size_t kBudgetBytes = std::size_t{6} << 20;
  FieldCache cache(kBudgetBytes);
  const auto expanded = [&](int goal) {
    const auto field = cache.find(field_world(land), field_for(land.request({}, {10.0 * goal, 0}, "foot")));
    return value_of(follow_field(*field, {land.place({0, 600})})).plan.statistics.nodes_expanded;
  };
  for (int goal = 0; goal < 12; ++goal) {
    EXPECT_GT(expanded(goal), 0);
    EXPECT_LE(cache.memory_bytes(), kBudgetBytes);
  }
  EXPECT_EQ(expanded(11), 0);
  EXPECT_GT(expanded(0), 0);
  cache.keep_worlds([](const World&) { return false; });
  EXPECT_EQ(cache.memory_bytes(), 0);
}

TEST(Fields, OneThatOutgrowsItsMemoryIsRefused) {
  const Landscape land;
  CostField field(field_world(land), field_for(land.request({}, {}, "foot")));
  EXPECT_THAT(error_of(follow_field(field, {land.place({950, 950})}, {.memory_limit_bytes = 1 << 20})),
              HasSubstr("give a wider node_spacing_m"));
}

TEST(Horizons, OneAfterAnotherLeadOutOfATrapAndOnlyTheFirstSearches) {
  Landscape land;
  land.line("barrier", {{-400, 300}, {100, 300}, {100, -300}, {-400, -300}});
  for (const double horizon_m : {5.0, 150.0}) {
    FieldCache cache(kRoomyBytes);
    PlanRequest request = land.request({0, 0}, {500, 0}, "truck");
    int calls = 0;
    for (Outcome outcome = Outcome::kPartial; outcome == Outcome::kPartial && calls < 400; ++calls) {
      request.horizon_m = horizon_m;
      const PlanResult part = value_of(plan_to_horizon(cache, field_world(land), request));
      ASSERT_FALSE(part.path.points.empty()) << part.detail;
      EXPECT_THAT(check_path(land, request, part), ::testing::IsEmpty());
      EXPECT_EQ(part.statistics.nodes_expanded > 0, calls == 0);
      outcome = part.outcome;
      if (outcome == Outcome::kPartial) {
        EXPECT_EQ(part.partial_reason, PartialReason::kHorizon);
        EXPECT_THAT(part.path.length_m,
                    ::testing::AllOf(::testing::Ge(0.95 * horizon_m), ::testing::Le(horizon_m + 40)));
      }
      const Geodetic end = part.path.points.back().geodetic;
      request.start = {end.latitude_deg, end.longitude_deg, end.height_m};
    }
    EXPECT_LT(distance(land.local(to_surface(request.start.geodetic())), {500, 0}), 0.1);
    EXPECT_GT(calls, 8);
  }
}

TEST(Reach, GoesByTimeNotCostAndHasHoles) {
  Landscape land;
  land.area("water", circle({200, 0}, 80));
  FieldDefinition definition =
      field_for(with(land.request({}, {}, "foot"), {.zones = {land.circle_zone({}, 900, 50)}}));
  definition.mover.by_time = true;
  definition.search_direction = SearchDirection::kForward;
  CostField field(field_world(land), definition);
  ASSERT_FALSE(field.locate_goals({}));
  const double to_100_m_s = land.plan({}, {0, 100}, "foot").path.duration_s;
  const std::vector<Reach> reaches = find_reach(field, std::array{to_100_m_s, 5 * to_100_m_s});
  // Sixteen directions reach all but 3% of a disc.
  EXPECT_NEAR(reaches[0].area_m2 / (std::numbers::pi * 100 * 100), 0.97, 0.02);
  EXPECT_EQ(reaches[0].polygons.at(0).rings.size(), 1);
  ASSERT_EQ(reaches[1].polygons.size(), 1);
  ASSERT_EQ(reaches[1].polygons[0].rings.size(), 2);
  for (const Geocentric point : reaches[1].polygons[0].rings[1]) {
    EXPECT_NEAR(distance(land.local(point), {200, 0}), 80, 8);
  }
}

TEST(Reach, OutlinesHoldExactlyTheNodesWithinTheLevel) {
  constexpr int kSide = 24;
  Dice dice(1);
  CostRaster raster{
      .columns = kSide, .rows = kSide, .costs = std::vector(std::size_t{kSide} * kSide, HUGE_VALF)};
  for (int i = 0; i < (kSide - 2) * (kSide - 2); ++i) {
    raster.costs[raster.index({1 + i % (kSide - 2), 1 + i / (kSide - 2)})] =
        static_cast<float>(dice.between(0, 1));
  }
  for (const float level : {0.2F, 0.5F, 0.8F}) {
    const std::vector<Island> islands = outline(raster, level, {});
    for (int i = 0; i < kSide * kSide; ++i) {
      const GridIndex node{i % kSide, i / kSide};
      const PlaneSegment ray{{1.0 * node.x, 1.0 * node.y}, {node.x + 100.1, node.y + 37.3}};
      const auto holders = std::ranges::count_if(islands, [&](const Island& island) {
        int crossings = 0;
        for (const auto& ring : island.rings) {
          for (std::size_t end = 1; end < ring.size(); ++end) {
            crossings += static_cast<int>(crossing(ray, {ring[end - 1], ring[end]}).has_value());
          }
        }
        return crossings % 2 == 1 && island.area > 0;
      });
      EXPECT_EQ(holders, raster.costs[i] <= level ? 1 : 0) << i << " at " << level;
    }
  }
}

TEST(CostMatrix, MatchesSearchesWhicheverSideIsLonger) {
  const Landscape land = hillside();
  const Line few{{0, -600}, {5000, 0}};
  const Line many{{0, 600}, {400, -200}, {-500, -600}};
  FieldCache cache(kRoomyBytes);
  for (const auto& [starts, goals] : {std::pair(few, many), std::pair(many, few)}) {
    MatrixRequest request{.mover = land.request({}, {}, "foot").mover};
    std::ranges::transform(starts, std::back_inserter(request.starts),
                           [&](PlanePoint p) { return land.place(p); });
    std::ranges::transform(goals, std::back_inserter(request.goals),
                           [&](PlanePoint p) { return land.place(p); });
    const auto rows = cost_matrix(cache, field_world(land), request);
    for (std::size_t i = 0; i < starts.size() * goals.size(); ++i) {
      const PlanRequest pair = land.request(starts[i / goals.size()], goals[i % goals.size()], "foot");
      const auto on_a_fields_grid = [&](const LegQuery& query, const Permissions&, SearchBudget& budget) {
        const auto context = std::make_shared<QueryContext>(settings_of(field_world(land), field_for(pair)));
        return SearchedLeg{context, search_leg(*context, query, budget)};
      };
      const PlanResult route =
          value_of(plan_with(on_a_fields_grid, pair, Permissions(land.world(), pair.mover), {}));
      const FieldCost entry = rows.at(i / goals.size()).at(i % goals.size());
      EXPECT_EQ(entry.outcome, route.outcome);
      EXPECT_NEAR(entry.cost, route.statistics.search_cost, 0.01 * route.statistics.search_cost);
    }
  }
}

}  // namespace
}  // namespace overland::test
