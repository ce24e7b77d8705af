// The roads as the far guides of a long fast plan see them.
#include <gtest/gtest.h>

#include <cmath>

#include "terrain/thinned_network.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

// With a vertex about every 50 m along it, and swinging to either side.
Line winding(PlanePoint from, PlanePoint to, double swing_m, double wave_m) {
  const int steps = static_cast<int>(distance(from, to) / 50);
  const double waves = std::round(distance(from, to) / wave_m);
  const PlanePoint aside = (swing_m / distance(from, to)) * PlanePoint{to.y - from.y, from.x - to.x};
  Line points;
  for (int i = 0; i < steps; ++i) {
    const double share = static_cast<double>(i) / steps;
    points.push_back(lerp(from, to, share) + std::sin(2 * std::numbers::pi * waves * share) * aside);
  }
  points.push_back(to);
  return points;
}

int count_junctions_and_ends(const Network& network) {
  int count = 0;
  for (VertexIndex vertex = 0; vertex < network.vertices().size(); ++vertex) {
    count += network.segments_at(vertex).size() != 2;
  }
  return count;
}

TEST(Thinning, KeepsLengthsJunctionsAndRings) {
  Landscape land({.height_m = [](PlanePoint p) { return 100 + 0.05 * p.x; }});
  land.line("road", winding({-900, 0}, {900, 0}, 40, 300))
      .line("road", winding({30, -900}, {30, 900}, 20, 400));
  land.line("road", {{500, 500}, {540, 500}, {540, 540}, {500, 540}, {500, 500}});
  const Network& full = land.world().network();
  const ThinnedNetwork& thinned = land.world().thinned_network(600);

  double full_m = 0;
  for (SegmentIndex segment = 0; segment < full.segments().size(); ++segment) {
    full_m += full.length_m(segment);
  }
  double thinned_m = 0;
  for (SegmentIndex segment = 0; segment < thinned.network().segments().size(); ++segment) {
    const double true_m = thinned.network().length_m(segment) * thinned.winding(segment);
    thinned_m += true_m;
    EXPECT_GT(thinned.network().length_m(segment), 1);
    EXPECT_LE(true_m, 512.01);
    const SegmentHeights heights = thinned.heights(segment);
    EXPECT_NEAR(heights.grade * true_m, heights.to_m - heights.from_m, 2);
  }
  EXPECT_NEAR(thinned_m, full_m, 0.01);
  EXPECT_LT(5 * thinned.network().segments().size(), full.segments().size());
  EXPECT_EQ(count_junctions_and_ends(thinned.network()), count_junctions_and_ends(full));
  EXPECT_EQ(&land.world().thinned_network(1000), &thinned);
}

// From afar the southern road looks the shorter, and only its winding says otherwise.
TEST(Thinning, ALongFastPlanTakesTheRoadThatIsTrulyShorterOrAnAddedOne) {
  const PlanePoint start{-25'000, 0};
  const PlanePoint goal{25'000, 0};
  Landscape land({.width_m = 54'000, .length_m = 24'000, .cell_m = 100});
  land.line("road.primary", winding(start, goal, 45, 250));
  land.line("road.primary", winding(start, {0, 9000}, 30, 3000));
  land.line("road.primary", winding({0, 9000}, goal, 30, 3000));
  PlanRequest request = land.request(start, goal, "offroad", {.turning_radius_m = 0});
  request.mover.move_type = MoveType::kRoadsOnly;
  request.search.node_spacing_m = 30;
  const Route exact = land.plan(request);
  request.search.fast = true;
  const Route fast = land.plan(request);
  EXPECT_THAT(fast, PassesThrough(PlanePoint{0, 9000}));
  EXPECT_EQ(fast.statistics.search_cost, exact.statistics.search_cost);

  // The southern road's bends leave a chord far from where this joins it.
  const Line bends = winding(start, goal, 45, 250);
  const AddedRoad bypass{
      .points = {land.surface(bends[11]), land.surface({0, -500}), land.surface(bends[989])},
      .type = "road.primary"};
  EXPECT_THAT(land.plan(with(request, {.added_roads = {bypass}})), PassesThrough(PlanePoint{0, -500}));
}

}  // namespace
}  // namespace overland::test
