#include "planner/heuristics/road_heuristic.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "planner/search/lattice.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

// The bound for a request, in a north-aligned plane about its start.
struct Bounded {
  Bounded(const Landscape& land, PlanRequest asked, double spacing_m)
      : request(std::move(asked)),
        context({&metrics,
                 Permissions(land.world(), request.mover),
                 Frame(request.start.geodetic(), 0),
                 {.node_spacing_m = spacing_m, .road_node_spacing_m = spacing_m}}),
        scale(context.segments.typical_step().cost, 0),
        goal(context.frame.to_plane(to_surface(request.goal.geodetic()))),
        heuristic(context, scale, kFan, goal, static_cast<float>(context.elevation.height_m(goal))) {
    heuristic.raise_to(RoadHeuristic::make(context, scale, {}, goal, {}, control));
  }

  double at_start() const { return scale.to_metric(heuristic.at(std::array{RoadNode{}}).front()); }

  // Of all the passable arcs near the start: the most by which the bound falls further than one costs.
  std::int32_t worst_excess(double within_m) {
    Lattice lattice(context, {.scale = scale}, control, heuristic);
    std::vector<NodeIndex> waiting{lattice.node(context.grid.cell({}))};
    std::set<NodeIndex> seen(waiting.begin(), waiting.end());
    std::vector<Neighbour> neighbours;
    std::int32_t worst = std::numeric_limits<std::int32_t>::min();
    while (!waiting.empty()) {
      lattice.arcs_from(waiting.back(), neighbours);
      waiting.pop_back();
      for (const Neighbour& neighbour : neighbours) {
        worst =
            neighbour.cost == kNever ? worst : std::max(worst, -static_cast<std::int32_t>(neighbour.cost));
        if (length(lattice.position(neighbour.to)) < within_m && seen.insert(neighbour.to).second) {
          waiting.push_back(neighbour.to);
        }
      }
    }
    return worst;
  }

  MetricRegistry metrics;
  Control control;
  PlanRequest request;
  overland::QueryContext context;
  CostScale scale;
  PlanePoint goal;
  Heuristic heuristic;
};

Line square(PlanePoint centre, double reach_m) {
  return {centre + PlanePoint{-reach_m, -reach_m}, centre + PlanePoint{reach_m, -reach_m},
          centre + PlanePoint{reach_m, reach_m}, centre + PlanePoint{-reach_m, reach_m}};
}

// Some journeys are so short that most of the world lies outside their mesh.
TEST(RoadHeuristic, NowhereFallsByMoreThanAnArcCosts) {
  for (std::uint32_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    const Landscape land = random_landscape(seed);
    Dice dice(seed);
    const PlanePoint from = dice.within(200);
    const PlanePoint ring = dice.within(200);
    const PlanRequest request =
        with(land.request(from, from + towards(dice.between(0, 360), 130 + 55.0 * seed),
                          dice.one_of({"offroad", "truck"})),
             {.zones = {land.circle_zone(dice.within(300), 150, dice.between(1.5, 4)),
                        land.circle_zone(dice.within(400), 110),
                        land.polygon_zone({square(ring, 300), square(ring, 70)}, 2)}});
    // A step costs about 20,000, and the bound is rounded at both its ends.
    const std::int32_t excess = Bounded(land, request, 14).worst_excess(600);
    EXPECT_LE(excess, 2);
    EXPECT_GT(excess, -100) << "the bound should be tight somewhere";
  }
}

TEST(RoadHeuristic, ComesCloseToTheCostOfAWindingRoad) {
  Landscape land;
  Line road;
  for (int x = -800; x <= 800; x += 20) {
    road.push_back({1.0 * x, 150 * std::sin(x / 127.3)});
  }
  land.line("road.secondary", road);
  const PlanRequest request = land.request(road.front(), road.back(), "truck");
  const double cost = land.plan(request).statistics.search_cost;
  EXPECT_THAT(Bounded(land, request, 10).at_start(),
              testing::AllOf(testing::Le(cost), testing::Gt(0.9 * cost)));
}

TEST(RoadHeuristic, KnowsWhatAnOverlayClosesOrMakesDear) {
  Landscape land;
  land.line("road.primary", {{-800, 0}, {800, 0}}, {{"osm_id", "main"}});
  const PlanRequest open = land.request({-800, 0}, {800, 0}, "truck");
  const double without = Bounded(land, open, 10).at_start();
  for (const Overlay& overlay : {Overlay{.zones = {land.circle_zone({}, 400)}},
                                 Overlay{.zones = {land.polygon_zone({square({}, 400)}, 4)}},
                                 Overlay{.closed_feature_ids = {"main"}}}) {
    const PlanRequest request = with(open, overlay);
    const double heuristic = Bounded(land, request, 10).at_start();
    EXPECT_GT(heuristic, 2 * without);
    EXPECT_LE(heuristic, land.plan(request).statistics.search_cost);
  }
}

TEST(RoadHeuristic, StillPrunesWhenTheGoalIsAWideCircleRoundAClosedZone) {
  Landscape land({.width_m = 6000, .length_m = 4000});
  land.line("road.primary", {{-2800, 0}, {-1000, 1700}, {2000, 0}});
  PlanRequest request = with(land.request({-2800, 0}, {2000, 0}, "truck", {.verge_penalty_s = 0}),
                             {.zones = {land.circle_zone({2000, 0}, 300)}});
  request.goal_radius_m = 500;
  request.search.segment_node_spacing_m = 200;  // Both searches must expand every node along the road.
  const Statistics by_roads = land.plan(request).statistics;
  request.search.road_heuristic = false;
  const Statistics by_line = land.plan(request).statistics;
  EXPECT_EQ(by_roads.search_cost, by_line.search_cost);
  EXPECT_LT(2 * by_roads.nodes_expanded, by_line.nodes_expanded);
}

TEST(RoadHeuristic, KnowsAnAddedRoadFarLongerThanItsMesh) {
  Landscape land({.width_m = 30'000, .length_m = 2000, .cell_m = 30});
  land.line("road.primary", {{-900, 800}, {900, 800}});
  const AddedRoad road{.points = {land.surface({-14'000, 0}), land.surface({14'000, 0})},
                       .type = "road.primary"};
  const PlanRequest request = with(land.request({-300, 0}, {300, 0}, "truck"), {.added_roads = {road}});
  const double cost = land.plan(request).statistics.search_cost;
  EXPECT_THAT(Bounded(land, request, 10).at_start(),
              testing::AllOf(testing::Le(cost), testing::Gt(0.9 * cost)));
}

}  // namespace
}  // namespace overland::test
