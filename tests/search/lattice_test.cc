#include "planner/search/lattice.h"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

// A north-aligned lattice on the middle of a landscape.
struct Laid {
  Laid(const Landscape& land, const std::string& profile, double spacing_m)
      : request(land.request({0, 0}, {0, 1}, profile)),
        ground(land.world(), metrics, request.mover, Frame(request.start.geodetic(), 0),
               {.node_spacing_m = spacing_m, .post_spacing_m = spacing_m}),
        lattice(ground, {.scale = CostScale(ground.typical_step().cost, 0)}, control) {}

  // Routes are read backwards from their keys, so an arc with no twin could be taken but not retraced.
  // Returns how many arcs join two posts off road.
  int expect_every_arc_to_have_a_twin(double within_m) {
    int between_posts = 0;
    std::vector<NodeIndex> waiting{lattice.node(ground.grid.cell({}))};
    std::set<NodeIndex> seen(waiting.begin(), waiting.end());
    std::vector<Arc> out;
    std::vector<Arc> back;
    while (!waiting.empty()) {
      const NodeIndex node = waiting.back();
      waiting.pop_back();
      lattice.neighbours_of(node, out);
      for (const Arc& arc : out) {
        if (arc.direction < 0) {
          lattice.neighbours_of(arc.to, back);
          EXPECT_NE(std::ranges::find(back, node, &Arc::to), back.end())
              << "from " << lattice.position(node).x << ", " << lattice.position(node).y;
          between_posts += arc.line == nullptr && !lattice.grid_index(node) && !lattice.grid_index(arc.to);
        }
        if (length(lattice.position(arc.to)) < within_m && seen.insert(arc.to).second) {
          waiting.push_back(arc.to);
        }
      }
    }
    return between_posts;
  }

  MetricRegistry metrics;
  Control control;
  PlanRequest request;
  overland::Ground ground;
  Lattice lattice;
};

TEST(Lattice, RoadsOnEitherSideOfATilesEdgeLinkBothWays) {
  // With nodes 10 m apart, tiles meet 160 m east of the origin and 270 m north.
  Landscape land;
  land.line("road", {{157, -200}, {157, 200}}).line("road", {{164, -200}, {164, 200}});
  land.line("road", {{-100, 267}, {100, 267}}).line("road", {{-100, 274}, {100, 274}});
  EXPECT_GE(Laid(land, "offroad", 10).expect_every_arc_to_have_a_twin(400), 2 * (41 + 21));
}

TEST(Lattice, ALongHopAlongARoadDoesNotLeaveACorridor) {
  Landscape land;
  land.line("road", {{0, 0}, {900, 0}});
  Laid laid(land, "offroad", 10);
  const auto ground = laid.ground.at({.node_spacing_m = 10, .post_spacing_m = 300});
  const Corridor corridor(ground->grid, {{.at = {0, -100}}, {.at = {0, 100}}}, 60);
  const auto leaves = [&](const Corridor* within) {
    Lattice lattice(*ground, {.scale = laid.lattice.rules().scale, .corridor = within}, laid.control);
    std::vector<Arc> arcs;
    lattice.arcs_from(lattice.node(ground->lines.post(ground->lines.near({{-1, -1}, {1, 1}}).front(), 0)),
                      arcs);
    return std::ranges::any_of(arcs,
                               [](const Arc& arc) { return arc.line != nullptr && arc.cost != kNever; });
  };
  EXPECT_TRUE(leaves(nullptr));
  EXPECT_FALSE(leaves(&corridor));
}

TEST(Lattice, EveryArcHasATwinOnRandomWorlds) {
  int between_posts = 0;
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    const Landscape land = random_landscape(seed);
    between_posts += Laid(land, "foot", 9.0 + 3 * seed).expect_every_arc_to_have_a_twin(750);
  }
  EXPECT_GT(between_posts, 0);
}

}  // namespace
}  // namespace overland::test
