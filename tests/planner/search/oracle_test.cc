// The search is optimal on its graph: on random worlds, its cost is a plain Dijkstra's to the last unit.
#include <gtest/gtest.h>

#include <cmath>

#include "planner/search/access_edges.h"
#include "planner/search/search.h"
#include "tests/planner/search/dijkstra.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

// The first leg of a request, as the search meets it, with about `nodes_along` nodes from end to end.
class Problem {
 public:
  struct Solution {
    double cost;
    std::uint64_t expanded;
  };

  Problem(const Landscape& land, PlanRequest request, double nodes_along, const MetricRegistry& metrics)
      : request_(std::move(request)),
        frame_(request_.start.geodetic(), request_.search.grid_bearing_deg.value_or(0)),
        to_goal_(frame_.to_plane(to_surface(request_.goal.geodetic()))),
        spacing_m_(std::max(10.0, length(to_goal_) / nodes_along)),
        context_({&metrics,
                  Permissions(land.world(), request_.mover),
                  frame_,
                  {.node_spacing_m = spacing_m_, .road_node_spacing_m = spacing_m_}}),
        start_(endpoint_at(context_, {}, std::nullopt, EndpointRole::kStart)),
        goal_(endpoint_at(context_, to_goal_, std::nullopt, EndpointRole::kGoal)) {
    if (request_.goal_radius_m > 0) {
      std::ranges::copy(edges_within(context_, to_goal_, request_.goal_radius_m),
                        std::back_inserter(goal_.access_edges));
    }
    if (request_.start_heading_deg) {
      heading_ = frame_.direction({}, *request_.start_heading_deg);
    }
  }

  bool has_open_ends() const { return !start_.access_edges.empty() && !goal_.access_edges.empty(); }

  Solution search(bool with_road_heuristic) {
    const Control control;
    SearchBudget budget(control, kDefaultMaxExpansions);
    const SearchResult result = overland::search(context_,
                                                 {.start = start_,
                                                  .goal = goal_,
                                                  .start_heading = heading_,
                                                  .uses_road_heuristic = with_road_heuristic},
                                                 budget);
    return {result.verdict == Verdict::kFound ? result.best.cost : INFINITY,
            budget.statistics().nodes_expanded};
  }

  double least_cost_at_own_prices() { return test::least_cost_at_own_prices(context_, start_, goal_); }

  // Returns whether there is a route.
  bool expect_least_cost(const TurnCost& turn_cost = {}) {
    const double least = least_cost_on_lattice(context_, start_, goal_, turn_cost, heading_);
    EXPECT_EQ(search(false).cost, least) << "with the straight-line bound";
    EXPECT_EQ(search(true).cost, least) << "with the road bound";
    return std::isfinite(least);
  }

 private:
  PlanRequest request_;
  Frame frame_;
  PlanePoint to_goal_;
  double spacing_m_;
  overland::QueryContext context_;
  Endpoint start_;
  Endpoint goal_;
  PlanePoint heading_;
};

// In steps, so that rounding an angle cannot change its cost; and lopsided, so that its sign matters.
float cost_of_turn(double right_deg) {
  if (std::abs(right_deg) > 141.3) {
    return kRefused;
  }
  if (std::abs(right_deg) < 21.7) {
    return 0;
  }
  return right_deg > 0 ? 4 : 15;
}

class TurnShy : public PathMetric {
 public:
  MetricNeeds needs() const override { return {.turns = true}; }
  float turn_cost(float angle_deg) const override { return cost_of_turn(angle_deg); }

  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    for (std::size_t i = 0; i < steps.count; ++i) {
      cost[i] = time_s[i] = steps.length_m[i] * (on_road(steps, i) ? 1.0F : 1.5F + std::abs(steps.grade[i]));
    }
  }
  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    std::copy_n(journeys.length_m, journeys.count, cost.begin());
  }
};

class RandomWorld : public testing::TestWithParam<std::uint32_t> {
 protected:
  // Solves the requests that `vary` makes of random ones, until enough of them have had a route.
  void compare(int routes, double nodes_along, const std::function<void(PlanRequest&, Dice&)>& vary,
               const TurnCost& turn_cost = {}) {
    for (std::uint32_t seed = 100 * GetParam(); routes > 0; ++seed) {
      ASSERT_LT(seed, 100 * GetParam() + 60) << "too few requests have a route";
      SCOPED_TRACE(testing::Message() << "request " << seed);
      Dice dice(~seed);
      PlanRequest request = random_request(land_, seed);
      request.search.grid_bearing_deg = dice.between(0, 360);
      vary(request, dice);
      Problem problem(land_, request, nodes_along, metrics_);
      if (problem.has_open_ends() && problem.expect_least_cost(turn_cost)) {
        --routes;
        expanded_with_road_heuristic_ += problem.search(true).expanded;
        expanded_without_ += problem.search(false).expanded;
      }
    }
  }

  Landscape land_ = random_landscape(GetParam());
  MetricRegistry metrics_;
  std::uint64_t expanded_with_road_heuristic_ = 0;
  std::uint64_t expanded_without_ = 0;
};

TEST_P(RandomWorld, SearchCostIsDijkstras) {
  compare(6, 40, [](PlanRequest&, Dice&) {});
}

// A grid edge reads its side slope from the nodes beside it and a lone move from the ground beside it, so an
// edge at that limit could go either way. The nodes are no further apart than cells, so each edge is one
// step.
TEST_P(RandomWorld, SearchCostIsThatOfADijkstraThatPricesItsOwnEdges) {
  int routes = 0;
  for (std::uint32_t seed = 100 * GetParam(); seed < 100 * GetParam() + 8; ++seed) {
    PlanRequest request = random_request(land_, seed, false);
    request.mover.mobility.max_side_slope_percent = 1000;
    Problem problem(land_, request, INFINITY, metrics_);
    if (const double cost = problem.has_open_ends() ? problem.search(true).cost : INFINITY;
        std::isfinite(cost)) {
      EXPECT_NEAR(cost, problem.least_cost_at_own_prices(), 0.002 * cost) << "request " << seed;
      ++routes;
    }
  }
  EXPECT_GT(routes, 1);
}

TEST_P(RandomWorld, RoadBoundSavesExpansionsAndLosesNoRoute) {
  compare(3, 70, [&](PlanRequest& request, Dice& dice) {
    const PlanePoint from = towards(dice.between(0, 360), dice.between(450, 700));
    const PlanRequest far = land_.request(from, -1.0 * from, dice.one_of({"offroad", "truck", "tracked"}));
    const auto overlay = request.mover.overlay;
    request.start = far.start;
    request.goal = far.goal;
    request.mover = far.mover;
    request.mover.overlay = overlay;
  });
  EXPECT_LT(expanded_with_road_heuristic_, expanded_without_);
}

// A road that only the overlay knows may be the fastest of all.
TEST_P(RandomWorld, RoadBoundAllowsForAddedRoads) {
  land_.line("road.motorway", {{500, 500}, {510, 500}});  // An overlay adds only classes that the world has.
  compare(2, 70, [&](PlanRequest& request, Dice& dice) {
    const PlanePoint from = towards(dice.between(0, 360), 600);
    const AddedRoad road{.points = {land_.surface(from + dice.within(50)), land_.surface(dice.within(300)),
                                    land_.surface(dice.within(50) - from)},
                         .type = "road.motorway"};
    request = with(land_.request(from, -1.0 * from, "offroad"), {.added_roads = {road}});
  });
}

TEST_P(RandomWorld, SearchCostIsDijkstrasWhereTurnsCost) {
  const auto make = [](const MetricContext&) -> Expected<std::unique_ptr<PathMetric>> {
    return std::make_unique<TurnShy>();
  };
  ASSERT_TRUE(metrics_.add("turn_shy", make));
  const auto use_it = [](PlanRequest& request, Dice&) {
    request.mover.metric = "turn_shy";
    request.mover.metric_parameters.clear();
  };
  compare(3, 18, use_it, cost_of_turn);
}

INSTANTIATE_TEST_SUITE_P(Oracle, RandomWorld, testing::Range(1U, 9U), testing::PrintToStringParamName());

// The second oracle shares nothing with the planner: it prices each edge from the formula of the ground.
class OpenHills : public testing::TestWithParam<std::uint32_t> {
 protected:
  static constexpr int kReach = 30;
  static constexpr double kCellM = 20;

  static PlanePoint point(GridIndex node) { return {kCellM * node.x, kCellM * node.y}; }

  static double height_m(PlanePoint p) {
    const double phase = GetParam();
    return 400 + 45 * std::sin(p.x / 170 + phase) * std::cos(p.y / 130 - phase) +
           12 * std::sin((p.x + p.y) / 60);
  }

  void compare(const std::string& metric, const std::function<double(double slope)>& seconds_per_m) const {
    Dice dice(GetParam());
    const auto pick = [&] { return static_cast<int>(dice.between(8, kReach - 8)); };
    const GridIndex start{-pick(), pick() - kReach / 2};
    const GridIndex goal{pick(), pick() - kReach / 2};
    PlanRequest request = land_.request(point(start), point(goal), "foot",
                                        {.max_grade_up_percent = 1000,
                                         .max_grade_down_percent = 1000,
                                         .max_side_slope_percent = 1000,
                                         .cross_country_penalty = 0});
    request.mover.metric = metric;
    request.search = {.node_spacing_m = kCellM, .grid_bearing_deg = 0};
    const double least = least_cost_on_grid(kReach, start, goal, [&](GridIndex from, GridIndex to) {
      const double run_m = distance(point(from), point(to));
      return run_m * seconds_per_m((height_m(point(to)) - height_m(point(from))) / run_m);
    });
    EXPECT_NEAR(land_.plan(request).statistics.search_cost, least, 2e-4 * least);
  }

  // Each node is the centre of a cell; and on the equator, north is the same way everywhere.
  Landscape land_{{.width_m = (2 * kReach + 1) * kCellM,
                   .length_m = (2 * kReach + 1) * kCellM,
                   .cell_m = kCellM,
                   .height_m = height_m,
                   .centre = {0, 8}}};
};

TEST_P(OpenHills, LangmuirCostIsTheFormulas) {
  compare("langmuir", [](double slope) {
    return 0.72 + (slope >= 0 ? 6 * slope : (slope >= -0.2125 ? 1.9998 : -1.9998) * slope);
  });
}

TEST_P(OpenHills, ToblerCostIsTheFormulas) {
  compare("tobler",
          [](double slope) { return 1 / (0.6 * 6 / 3.6 * std::exp(-3.5 * std::abs(slope + 0.05))); });
}

TEST_P(OpenHills, DistanceCostIsTheGrids) {
  compare("distance", [](double) { return 1; });
}

INSTANTIATE_TEST_SUITE_P(Oracle, OpenHills, testing::Range(1U, 5U), testing::PrintToStringParamName());

}  // namespace
}  // namespace overland::test
